"""Finding the place that a name means, or saying why not."""

import pytest

from stand_ins.weather.gazetteer import place
from stand_ins.weather.server import Reply, search

SPRINGFIELDS = [
    f"Springfield, {state}, United States" for state in ("Missouri", "Massachusetts", "Illinois")
]
NAMES = {
    "London, England, United Kingdom": ["london", " LONDON ", "London, UK", '"London, England"'],
    "London, Ontario, Canada": ["London, ON", "London, CA", "london,canada", "London Ontario"],
    "Paris, Île-de-France, France": ["Paris", "Paris, FR", "Paris, ile de france", "Paris,"],
    "Paris, Texas, United States": [
        "Paris, Texas",
        "Paris TX",
        "Paris，Texas",
        "Paris, TX, U.S.A.",
        "Paris, Lamar County",
        "Paris United States",
        "Paris,\u00a0Texas\u200b\n",
    ],
    "Portland, Oregon, United States": ["Portland, OR", "portland or", "Portland"],
    "Portland, Maine, United States": ["Portland, ME"],
    "Seattle, Washington, United States": [
        "Seattle, Washington, United States",
        "Seattle, WA 98101",
        "Seattle WA 98101",
        "Seattle, 98101",
        "Seattle WA USA",
        "Seattle, WA USA",
        "Seattle Washington United States",
        "Seattle, Washington State",
    ],
    "São Paulo, São Paulo, Brazil": ["São Paulo", "sao paulo", "Sa\u0303o Paulo, BR"],
    "東京都, 東京都, 日本": ["東京", "東京都", "東京, Japan", "東京、日本"],
    "北京市, Beijing, China": ["北京"],
    "Москва, Moscow, Russia": ["москва"],
    "Mumbai, Maharashtra, India": ["Bombay"],
    "Frankfurt am Main, Hesse, Germany": ["Frankfurt"],
    "Singapore, Singapore": ["Singapore"],
    "Mexico (middle of the country)": ["Mexico"],
    "San Juan, San Juan, Puerto Rico": ["San Juan, PR", "San Juan, Puerto Rico"],
    "Washington, Washington D.C., United States": [
        "Washington, D.C.",
        "Washington DC",
        "Washington",
    ],
    "Fort Worth, Texas, United States": ["Ft. Worth", "ft worth TX"],
    "Montana, Montana, Bulgaria": ["Montana, Bulgaria"],
    "Cork, Munster, Ireland": ["Cork, Cork"],
    "48.85°N, 2.35°W": [
        "48.85, -2.35",
        "48.85 n,2.35 w",
        "48.85 -2.35",
        "(48.85, −2.35)",
        "48.85°N 2.35°W",
        "48°51′N 2°21′W",
        "48.85; -2.35",
    ],
    "33.8675°S, 151.21°E": ["33°52'03\"S 151°12'36\"E", "-33°52′03″ 151°12′36″"],
}


@pytest.mark.parametrize("label", NAMES)
async def test_names_as_people_type_them(weather, label):
    for name in [*NAMES[label], label]:
        assert (await weather.data(city=name, days=1))["place"] == label, name


async def test_the_forecast_is_for_the_place_named(weather, services):
    await weather.data(city="Paris, Texas")
    await weather.data(city="Greenwich")  # the geocoder leaves out a longitude of 0
    points = [(r.query["latitude"], r.query["longitude"]) for r in services.requests["forecast"]]
    assert points == [("33.6600", "-95.5600"), ("51.4800", "0.0000")]


@pytest.mark.parametrize(
    "name",
    [
        "Paris, Germany",
        "Paris, Texas, France",
        "Paris, Tex",
        "Paris, NY",  # Parish is there
        "Paris, the",
        "Paris Germany",
        "Portland, Washington",  # a county of that name has one
        "Seattle, 10001",
        "Seattle, WA France",
        "110 00",  # a postcode, not a point
        "New Mexico",  # not a place that starts with New, in Mexico
        "Xyzzy",
        ",",
    ],
)
async def test_no_match_is_an_error_and_never_another_place(weather, services, name):
    assert f'No place matches "{name}"' in await weather.error(city=name)
    assert not services.requests["forecast"]


@pytest.mark.parametrize(("name", "namesake"), [("montana", "Bulgaria"), ("UK", "Russia")])
async def test_a_state_is_not_taken_for_a_small_town_of_its_name(weather, name, namesake):
    error = await weather.error(city=name)
    assert "finds towns, not states" in error and namesake in error


@pytest.mark.parametrize(("population", "refused"), [(499_999, True), (500_000, False)])
async def test_a_large_city_keeps_a_states_name(weather, services, population, refused):
    services.replies["geocoding"] = {"results": [place("Quebec", "", "CA", 47, -71, population)]}
    result = await weather.client.call_tool("weather_forecast", {"city": "Quebec"})
    assert result.get("isError", False) == refused


async def test_a_service_that_ignores_qualifiers_cannot_mislead(weather, services):
    services.replies["geocoding"] = search({"name": "Paris"})
    error = await weather.error(city="Paris, Narnia")
    assert "exists elsewhere: Paris, Île-de-France, France; Paris, Texas" in error


async def test_a_namesake_beyond_the_first_hundred(weather, services):
    towns = [place("Newton", "England", "GB", 50 + n / 50, -1) for n in range(100)]
    towns.append(place("Newton", "Iowa", "US", 41.7, -93.05))
    services.replies["geocoding"] = lambda query: search(query, towns)
    assert (await weather.data(city="Newton, Iowa"))["latitude"] == 41.7
    assert (await weather.error(city="Newton")).count("\n- ") == 8


@pytest.mark.parametrize(("population", "asks"), [(49_999, True), (50_000, False)])
async def test_five_times_the_people_dominates(weather, services, population, asks):
    towns = [place("Alton", "Iowa", "US", 43, -96, 10_000)]
    towns.append(place("Alton", "England", "GB", 51, -1, population))
    services.replies["geocoding"] = {"results": towns}
    result = await weather.client.call_tool("weather_forecast", {"city": "Alton"})
    assert result.get("isError", False) == asks


@pytest.mark.parametrize("name", ["Springfield", "Twinford", "York", "Seatt"])
async def test_each_choice_in_the_error_finds_its_own_place(weather, name):
    choices = (await weather.error(city=name)).split("\n- ")[1:]
    found = [await weather.data(city=choice) for choice in choices]
    assert [data["place"] for data in found] == [choice.split(" @ ")[0] for choice in choices]
    assert len({data["latitude"] for data in found}) == len(choices) > 0


@pytest.mark.parametrize("version", [None, "2025-06-18"])
@pytest.mark.parametrize("tool", ["weather_forecast", "weather_alerts", "weather_chart"])
async def test_the_user_is_asked(connect, version, tool):
    offered = []

    async def answer(question):
        offered.append(question["requestedSchema"]["properties"]["choice"]["enum"])
        return {"action": "accept", "content": {"choice": SPRINGFIELDS[2]}}

    weather = await connect(answer, version)
    assert SPRINGFIELDS[2] in await weather.text(tool, city="Springfield")
    prompt = await weather.client.get_prompt("plan_outing", {"city": "Springfield", "when": ""})
    assert f"{SPRINGFIELDS[2]}. When: today." in prompt["messages"][1]["content"]["text"]
    assert offered == [SPRINGFIELDS] * 2


@pytest.mark.parametrize("action", ["decline", "cancel"])
async def test_no_answer_means_no_forecast(connect, services, action):
    async def refuse(question):
        return {"action": action}

    assert "did not choose" in await (await connect(refuse)).error(city="Springfield")
    assert not services.requests["forecast"]


async def test_default_city(connect):
    weather = await connect(default_city="Paris, TX")
    for arguments in {}, {"city": ""}, {"city": " "}:
        assert (await weather.data(**arguments))["place"] == "Paris, Texas, United States"
    assert "Paris, Texas" in await weather.text("weather_alerts")
    assert "Seattle" in (await weather.data(city="Seattle"))["place"]
    assert "Name a city" in await (await connect()).error()


async def test_a_name_stays_text_and_has_a_limit(weather, services):
    for name in "a&count=1#b/../%41", "x" * 200:
        await weather.error(city=name)
        assert services.requests["geocoding"].pop().query["name"] == name
    assert "at most 200" in await weather.error(city="x" * 201)
    assert not services.requests["geocoding"]


async def test_completion(weather, services):
    prompt = {"type": "ref/prompt", "name": "plan_outing"}
    assert await weather.client.complete(prompt, "city", "Sp") == []
    assert await weather.client.complete(prompt, "city", "spri") == SPRINGFIELDS
    services.replies["geocoding"] = Reply(status=500)
    assert await weather.client.complete(prompt, "city", "Lond") == []
