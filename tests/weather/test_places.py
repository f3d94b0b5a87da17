"""Finding the place that a name means, or saying why not."""

import random

import msgspec
import pytest

from quartet_weather.places.match import Match
from quartet_weather.places.query import Query, distinct, full_name
from stand_ins.weather.gazetteer import PLACES, place
from stand_ins.weather.geocoder import search
from stand_ins.weather.server import Reply
from tests.support import fuzz_count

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
        "98101",
        "Seattle WA USA",
        "Seattle, WA USA",
        "Seattle Washington United States",
        "Seattle, Washington State",
    ],
    "São Paulo, São Paulo, Brazil": [
        "São Paulo",
        "sao paulo",
        "São Paulo, SP",
        "Sao Paulo, Brasil",
        "Sa\u0303o Paulo, BR",
    ],
    "Tokyo, Tokyo, Japan": ["東京", "東京都", "東京, Japan", "東京、日本"],
    "Beijing, Beijing, China": ["北京"],
    "Moscow, Moscow, Russia": ["москва"],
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
    "Warsaw, Mazovia, Poland": [
        "Warszawa",
        "Warszawa, Polska",
        "warszawa poland",
        "00-001 Warszawa",
    ],
    "Cologne, North Rhine-Westphalia, Germany": [
        "Köln, Deutschland",
        "Koeln",
        "Köln, NRW",
        "Cologne, Nordrhein-Westfalen",
        "Cologne, Allemagne",
    ],
    "Munich, Bavaria, Germany": [
        "München",
        "Muenchen",
        "Munich, Bayern",
        "München, Bavaria",
        "München Bayern",
        "80331 München",
        "D-80333 München, Deutschland",
    ],
    "München, Brandenburg, Germany": ["04938 München"],
    "Rome, Lazio, Italy": ["Roma", "Roma, Italia"],
    "Florence, Tuscany, Italy": ["Florence, Toscana", "Firenze, Tuscany"],
    "Tromsø, Troms, Norway": ["Tromso", "Tromsoe", "Tromso Norway"],
    "Gießen, Hesse, Germany": ["Giessen"],
    "Groß-Gerau, Hesse, Germany": ["Gross Gerau"],
    "Schwäbisch Gmünd, Baden-Württemberg, Germany": ["Schwaebisch Gmuend"],
    "Sendai, Miyagi, Japan": ["Sendai, 宮城県", "Sendai, Miyagi, 日本"],
    "Toronto, Ontario, Canada": ["Toronto, ON M5V 2T6", "Toronto ON M5V 2T6"],
    "Łódź, Łódź Voivodeship, Poland": ["Lodz"],
    "Aix-en-Provence, Provence-Alpes-Côte d'Azur, France": ["Aix en Provence"],
    "La Roche-sur-Yon, Pays de la Loire, France": ["la roche sur yon"],
    "52.52°N, 13.41°E": ["52,52; 13,41", "52,52 13,41", "52,52, 13,41", "52,52° N 13,41° E"],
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
        "Munich, Hessen",
        "Portland, WA",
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


@pytest.mark.parametrize("name", ["Springfield", "Twinford", "York", "Seatt", "75001", "Tolosa"])
async def test_each_choice_in_the_error_finds_its_own_place(weather, name):
    choices = (await weather.error(city=name)).split("\n- ")[1:]
    found = [await weather.data(city=choice) for choice in choices]
    assert [data["place"] for data in found] == choices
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


async def test_an_unpopulated_namesake_is_never_taken_unasked(weather):
    assert "- Eiffel Tower, Alberta, Canada" in await weather.error(city="Eiffel Tower")
    assert (await weather.data(city="Warszawa, Ohio"))["latitude"] == 41.45


async def test_a_failed_search_in_another_language_is_not_passed_over(weather, services):
    services.replies["geocoding"] = lambda query: (
        Reply(status=429) if query["language"] == "it" else search(query)
    )
    assert "Could not look up" in await weather.error(city="Roma")


async def test_without_a_translation_the_local_name_is_shown(weather, services):
    services.replies["geocoding_get"] = Reply(status=404)
    assert (await weather.data(city="Warszawa"))["place"].startswith("Warszawa, Województwo")


@pytest.mark.parametrize(
    ("name", "most"),
    [
        ("London", 1),
        ("Addison, TX", 1),
        ("Paris Texas", 2),
        ("Addison", 5),
        ("Greenwich", 5),
        ("Tromso", 9),
        ("Warszawa", 9),
        ("Lollipop Hill", 30),
    ],
)
async def test_how_many_searches_a_name_takes(weather, services, name, most):
    await weather.client.call_tool("weather_forecast", {"city": name})
    assert len(services.requests["geocoding"]) <= most


def test_fuzz_names():
    """Whatever is typed, a winner lies in every qualifier and each choice finds one place."""
    chance = random.Random(2)
    fields = ["name", "name", "admin1", "country", "country_code"]
    words = [each.get(field, "") for each in PLACES for field in fields]
    words += [",", ", ", " ", " @ ", "°", "-", "12.5", "80331", "the", "\u0301", "市", "(", "."] * 4

    def look_up(typed):
        query = Query.parse(typed)
        matches = msgspec.convert(search({"name": query.name}).get("results", []), list[Match])
        return query, matches, query.candidates(matches)

    for _ in range(fuzz_count(500)):
        typed = chance.choice([", ", " ", ""]).join(chance.choices(words, k=chance.randint(1, 3)))
        query, matches, candidates = look_up(typed)
        if winner := query.winner(candidates):
            assert all(map(winner.lies_in, query.qualifiers))
        for offered in distinct(candidates):
            again, _, found = look_up(full_name(offered, matches))
            assert again.winner(found) == offered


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
        assert services.requests["geocoding"][0].query["name"] == name
        services.requests.clear()
    assert "at most 200" in await weather.error(city="x" * 201)
    assert not services.requests["geocoding"]


async def test_completion(weather, services):
    prompt = {"type": "ref/prompt", "name": "plan_outing"}
    assert await weather.client.complete(prompt, "city", "Sp") == []
    assert await weather.client.complete(prompt, "city", "spri") == SPRINGFIELDS
    services.replies["geocoding"] = Reply(status=500)
    assert await weather.client.complete(prompt, "city", "Lond") == []
