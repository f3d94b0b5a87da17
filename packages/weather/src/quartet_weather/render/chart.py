"""The picture of a forecast: temperature above precipitation, on one axis of local time."""

import math
from bisect import bisect_left, bisect_right
from datetime import date, datetime, timedelta, tzinfo
from itertools import groupby, pairwise

from msgspec import Struct

from quartet_weather.forecast.model import DAY, HOUR, POLAR_NIGHT, local_datetime, midnight
from quartet_weather.places.place import POSITION_MARK, Place
from quartet_weather.render.canvas import Box, Canvas, can_write
from quartet_weather.render.text import WEEKDAYS
from quartet_weather.results import ForecastReport

WIDTH, HEIGHT = 1120, 630
LEFT, RIGHT = 76, WIDTH - 32
DAY_NAMES = 126
TOP, MIDDLE, RAIN_TOP, BOTTOM = 140, 410, 446, 556
PAPER, NIGHT, GRID, RULE = "#ffffff", "#f1f4f9", "#e2e6ec", "#c3cad4"
INK, GREY, WARM, WET, WARNING = "#1c2430", "#66707f", "#e4572e", "#2b7bd6", "#b3261e"
ROOMY_DAYS = 8  # with more days, the labels are shorter and fewer
HOURS_BETWEEN_MARKS = {1: 2, 2: 3, 3: 6, 4: 6}  # by the number of days
MONTHS = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"]


class _Hour(Struct):
    start: float
    end: float
    temperature: float | None
    rain_per_hour: float | None


class _Axis(Struct):
    """Maps values from `low` to `high` onto pixels."""

    low: float
    high: float
    low_pixel: float
    high_pixel: float

    def __call__(self, value: float) -> float:
        share = (min(max(value, self.low), self.high) - self.low) / (self.high - self.low)
        return self.low_pixel + share * (self.high_pixel - self.low_pixel)


def draw(report: ForecastReport, zone: tzinfo) -> bytes:
    """A PNG of a report that has hours."""
    chart = _Chart(report, zone)
    chart.headings()
    chart.nights()
    chart.gaps()
    chart.day_names()
    chart.hour_marks()
    chart.now()
    chart.rain()
    chart.temperature()
    return chart.canvas.png()


def title_for(report: ForecastReport) -> str:
    """The place's name. If the font lacks its letters, its coordinates stand in for it."""
    label = report.place.partition(POSITION_MARK)[0]
    name, *regions = dict.fromkeys(label.split(", "))  # not "Tokyo, Tokyo"
    if not can_write(name):
        name = Place.at(report.latitude, report.longitude).label
    return ", ".join([name, *filter(can_write, regions)])


class _Chart:
    def __init__(self, report: ForecastReport, zone: tzinfo) -> None:
        self.canvas = Canvas(WIDTH, HEIGHT, PAPER)
        self.report, self.zone = report, zone
        self.dates = [date.fromisoformat(day.date) for day in report.days]
        # Real moments, so that the day of a clock change is 23 or 25 hours wide.
        self.midnights = [midnight(d, zone) for d in [*self.dates, self.dates[-1] + timedelta(1)]]
        self.x = _Axis(self.midnights[0], self.midnights[-1], LEFT, RIGHT)
        self.legend_end = LEFT
        self.hours = []
        for hour in report.hours or []:
            start, span = _moment(hour.time), hour.span_hours or 1
            rate = None if hour.precipitation is None else hour.precipitation / span
            self.hours.append(_Hour(start, start + span * HOUR, hour.temperature, rate))

    def headings(self) -> None:
        report, canvas = self.report, self.canvas
        title = title_for(report)
        while canvas.text_width(title, 32) > RIGHT - LEFT:
            title = title[:-4] + "..."
        canvas.text((LEFT, 52), title, 32, INK)
        days = " to ".join(dict.fromkeys(map(_day_and_month, (self.dates[0], self.dates[-1]))))
        about = f"Temperature ({report.units.temperature}) by hour, {days}, local time"
        canvas.text((LEFT, 82), about, 18, GREY)
        warning = "SAMPLE DATA, not real weather" if report.sample else ""
        if report.stale_minutes is not None:
            warning = f"OLD FORECAST, from {report.stale_minutes} minutes ago"
        canvas.text((RIGHT, 82), warning, 18, WARNING, "rs")
        canvas.text((RIGHT, HEIGHT - 16), report.source, 15, GREY, "rs")

    def nights(self) -> None:
        nights = []
        for day, (start, end) in zip(self.report.days, pairwise(self.midnights), strict=True):
            if day.sunrise and day.sunset:
                nights += [(start, _moment(day.sunrise)), (_moment(day.sunset), end)]
            elif POLAR_NIGHT in (day.note or ""):
                nights.append((start, end))
        for start, end in nights:
            self._shade(start, end, NIGHT)
        if nights:
            self.canvas.box(self._key("night"), NIGHT)

    def gaps(self) -> None:
        """Hatch what is unknown, so that it cannot be taken for a dry spell."""
        panels = {
            (TOP, MIDDLE): [hour for hour in self.hours if hour.temperature is not None],
            (RAIN_TOP, BOTTOM): [hour for hour in self.hours if hour.rain_per_hour is not None],
        }
        gaps = []
        for (top, bottom), known in panels.items():
            ends = [self.x.low, *(hour.end for hour in known)]
            starts = [*(hour.start for hour in known), self.x.high]
            for since, until in zip(ends, starts, strict=True):
                if since < until:
                    gaps.append((self.x(since), top, self.x(until), bottom))
        if gaps:
            for box in [*gaps, self._key("no data")]:
                self.canvas.hatch(box, RULE)

    def day_names(self) -> None:
        count = len(self.dates)
        size = 19 if count <= 12 else 16
        for day, (start, end) in zip(self.dates, pairwise(self.midnights), strict=True):
            short_name = f"{WEEKDAYS[day.weekday()]} {day.day}"
            name = _day_and_month(day) if count <= ROOMY_DAYS else short_name
            self.canvas.text((self.x((start + end) / 2), DAY_NAMES), name, size, INK, "ms")
        for moment in self.midnights:
            self._upright(moment, RULE)

    def hour_marks(self) -> None:
        count = len(self.dates)
        step = HOURS_BETWEEN_MARKS.get(count, 12)
        marked_hours = range(0, 24, step) if count <= ROOMY_DAYS else [12]
        for moment in range(int(self.x.low), int(self.x.high), HOUR):
            local = local_datetime(moment, self.zone)
            if local.hour in marked_hours:
                x = self.x(moment)
                self.canvas.box((x, BOTTOM, x + 1, BOTTOM + 6), RULE)
                self.canvas.text((x, BOTTOM + 24), f"{local:%H:%M}", 15, GREY, "ms")

    def now(self) -> None:
        now = _moment(self.report.time)
        if self.x.low <= now < self.x.high:
            self._upright(now, INK)
            _, top, right, bottom = self._key("now")
            self.canvas.box((right - 2, top, right - 1, bottom), INK)

    def rain(self) -> None:
        unit = self.report.units.precipitation
        rates = [hour.rain_per_hour for hour in self.hours if hour.rain_per_hour is not None]
        # A least height for the scale keeps drizzle from looking like a downpour.
        peak = max([2 if unit == "mm" else 0.08, *rates])
        y = self._scale(0, peak * 1.05, RAIN_TOP, BOTTOM, "", lines=4)
        self.canvas.text((LEFT, RAIN_TOP - 10), f"Precipitation ({unit} per hour)", 16, WET)
        for hour in self.hours:
            if hour.rain_per_hour:
                left, right = self.x(hour.start), self.x(hour.end)
                margin = min(2, (right - left) / 12)
                top = min(y(hour.rain_per_hour), BOTTOM - 2)
                self.canvas.box((left + margin, top, right - margin, BOTTOM), WET)
        if rates and not any(rates):
            self.canvas.text((RIGHT, RAIN_TOP - 10), "none forecast", 16, GREY, "rs")

    def temperature(self) -> None:
        known = [(h.start, h.temperature) for h in self.hours if h.temperature is not None]
        known = [reading for reading in known if reading[0] >= self.x.low]
        if not known:
            return
        low, high = min(value for _, value in known), max(value for _, value in known)
        room = max((high - low) * 0.15, 1)  # for the labels above and below the line
        y = self._scale(low - room, high + room, TOP, MIDDLE, "°", lines=8)
        for sign, colour, rise in (1, INK, 12), (-1, GREY, -25):
            for moment, value in _peaks(known, sign):
                x = self.x(moment)
                self.canvas.dot((x, y(value)), 4.5, WARM)
                self._label(x, y(value) - rise, f"{round(value)}°", colour)
        self._temperature_line(y)

    def _temperature_line(self, y: _Axis) -> None:
        """One piece for each run of known hours, so that a gap breaks the line."""
        for _, run in groupby(self.hours, key=lambda hour: hour.temperature is None):
            points = [
                (self.x(hour.start), y(hour.temperature))
                for hour in run
                if hour.temperature is not None and hour.start >= self.x.low
            ]
            if points:
                self.canvas.line(points, 4 if len(self.dates) <= 7 else 3, WARM)

    def _scale(
        self, low: float, high: float, top: int, bottom: int, unit: str, lines: int
    ) -> _Axis:
        """Draw grid lines at round values, and return the axis that they lie on."""
        rough = (high - low) / lines
        magnitude = 10 ** math.floor(math.log10(rough))
        step = next(m * magnitude for m in (1, 2, 5, 10) if m * magnitude >= rough)
        y = _Axis(low, high, bottom, top)
        for index in range(math.ceil(low / step), math.floor(high / step) + 1):
            level = y(index * step)
            self.canvas.box((LEFT, level, RIGHT, level + 1), GRID)
            self.canvas.text((LEFT - 10, level), f"{index * step:g}{unit}", 16, GREY, "rm")
        return y

    def _label(self, x: float, baseline: float, text: str, colour: str) -> None:
        """Text on a blank patch, so that no rule runs through it."""
        half = self.canvas.text_width(text, 18) / 2 + 1
        x = min(max(x, LEFT + half + 1), RIGHT - half)
        self.canvas.box((x - half, baseline - 16, x + half, baseline + 3), PAPER)
        self.canvas.text((x, baseline), text, 18, colour, "ms")

    def _key(self, name: str) -> Box:
        """Add a name to the legend, and return the box for its symbol."""
        left = self.legend_end
        self.canvas.text((left + 32, HEIGHT - 16), name, 15, GREY)
        self.legend_end += self.canvas.text_width(name, 15) + 56
        return left, HEIGHT - 30, left + 24, HEIGHT - 14

    def _shade(self, start: float, end: float, colour: str) -> None:
        for top, bottom in (TOP, MIDDLE), (RAIN_TOP, BOTTOM):
            if start < end:
                self.canvas.box((self.x(start), top, self.x(end), bottom), colour)

    def _upright(self, moment: float, colour: str) -> None:
        self._shade(moment, moment + 1, colour)


def _peaks(readings: list[tuple[float, float]], sign: int) -> list[tuple[float, float]]:
    """The highs (or, with sign -1, the lows) that nothing beats within half a day.

    A calendar day's own low often lies on the slope at midnight, where a label would mislead.
    """
    moments, heights = [moment for moment, _ in readings], [sign * value for _, value in readings]
    peaks = []
    for index, moment in enumerate(moments):
        first = bisect_left(moments, moment - DAY / 2)
        last = bisect_right(moments, moment + DAY / 2)
        if heights.index(max(heights[first:last]), first) == index:
            peaks.append(readings[index])
    return peaks


def _moment(iso: str) -> float:
    return datetime.fromisoformat(iso).timestamp()


def _day_and_month(day: date) -> str:
    return f"{WEEKDAYS[day.weekday()]} {day.day} {MONTHS[day.month - 1]}"
