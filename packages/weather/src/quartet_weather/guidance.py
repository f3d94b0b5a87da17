"""What the server tells the model, apart from the descriptions of its tools."""

OUTING_BRIEF = (
    "Plan an outing in {place}. When: {when}. The local time is {time}.\n"
    "Going by the forecast above, say whether to be indoors or outdoors, suggest three things to "
    "do that suit the weather, and say what to wear or bring. If the time of day matters, call "
    "weather_forecast with hourly. If the forecast does not reach that far, say so."
)


def instructions(default_city: str | None) -> str:
    text = "Forecasts, past weather and air quality for anywhere. Times are the place's own."
    if default_city:
        text += f" Leave the city out for the user's usual place, {default_city}."
    return text
