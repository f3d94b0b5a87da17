"""Landmarks and addresses, through Photon."""

import pytest

from stand_ins.weather.replies import photon_hit
from stand_ins.weather.server import HANG, Reply

PARIS = {"city": "Paris", "country": "France", "countrycode": "FR"}
BERLIN = {"city": "Berlin", "country": "Germany", "countrycode": "DE"}
TOWER = photon_hit(48.8583, 2.2945, "man_made=tower", name="Eiffel Tower", **PARIS)
REPLICA = photon_hit(36.11, -115.17, name="Eiffel Tower", city="Las Vegas", countrycode="US")
SHOP = photon_hit(
    52.52,
    13.39,
    "amenity=cafe",
    name="Paris",
    street="Friedrichstraße",
    housenumber="151",
    **BERLIN,
)


def town(name, state, latitude, kind="city"):
    about = {"name": name, "state": state, "country": "United States", "countrycode": "US"}
    return photon_hit(latitude, -90, f"place={kind}", type="city", **about)


@pytest.mark.parametrize(
    ("typed", "label"),
    [
        ("Eiffel Tower", "Eiffel Tower, Paris, France"),
        ("the eiffel tower in Paris, Frankreich", "Eiffel Tower, Paris, France"),
        ("Eiffel Tower, Las Vegas", "Eiffel Tower, Las Vegas"),
        ("Friedrichstr. 151, Berlin", "Friedrichstraße 151, Berlin, Germany"),
    ],
)
async def test_a_hit_that_fits_is_used_credited_and_kept(weather, services, typed, label):
    services.replies["photon"] = {"features": [TOWER, REPLICA, SHOP]}
    for _ in range(2):
        data = await weather.data(city=typed)
        assert data["place"] == label and "OpenStreetMap contributors" in data["source"]
    assert len(services.requests["photon"]) == 1
    assert (await weather.data(city=label))["latitude"] == data["latitude"]


@pytest.mark.parametrize(
    "typed",
    ["Eifel Towers", "Eiffel Tower, Rome", "Paris, Germany", "Hauptstraße 151, Berlin", "Berlin"],
)
async def test_a_hit_that_does_not_fit_is_never_used(weather, services, typed):
    services.replies["photon"] = {"features": [TOWER, SHOP]}
    assert "No place matches" in await weather.error(city=typed)


async def test_part_of_a_name_is_offered_and_not_taken(weather, services):
    services.replies["photon"] = {"features": [REPLICA]}
    _, choice = (await weather.error(city="Tower, Las Vegas")).split("\n- ")
    assert (await weather.data(city=choice))["latitude"] == 36.11


async def test_a_street_with_a_towns_name(weather, services):
    street = photon_hit(52.5, 13.4, "highway=primary", type="street", name="Portland", **BERLIN)
    services.replies["photon"] = {"features": [street]}
    assert (await weather.data(city="1000 Portland, Berlin"))["latitude"] == 52.5


async def test_a_local_name(weather, services):
    local = photon_hit(48.8583, 2.2945, name="Tour Eiffel", **PARIS)
    services.replies["photon"] = lambda query: {"features": [TOWER if "lang" in query else local]}
    assert (await weather.data(city="Tour Eiffel"))["place"] == "Tour Eiffel, Paris, France"


async def test_photon_is_not_asked_when_the_first_search_is_sure(weather, services):
    for city in "London", "Springfield", "Montana":
        await weather.client.call_tool("weather_forecast", {"city": city})
    assert not services.requests["photon"]


async def test_a_state_or_a_hamlet_is_not_taken(weather, services):
    state = photon_hit(43.4, 11.1, "place=state", type="state", name="Tuscany")
    services.replies["photon"] = {"features": [state, town("Smallby", "Ohio", 40, "hamlet")]}
    assert "too wide an area" in await weather.error(city="Tuscany")
    assert "- Smallby, Ohio" in await weather.error(city="Smallby")


@pytest.mark.parametrize("fault", [Reply(status=503), HANG])
async def test_photon_stands_in_while_the_first_search_is_down(connect, services, fault):
    hits = [town("Springfield", "Illinois", 39.8), town("Springfield", "Missouri", 37.2)]
    services.replies |= {"geocoding": fault, "photon": {"features": hits}}
    weather = await connect(timeout=3)
    assert (await weather.data(city="Springfield, MO"))["latitude"] == 37.2
    if fault is not HANG:
        assert (await weather.error(city="Springfield")).count("\n- ") == 2
        assert "Could not look up" in await weather.error(city="Oslo")


async def test_a_failure_of_photon_is_named(weather, services):
    services.replies["photon"] = Reply(status=503)
    assert "were not searched: Photon answered HTTP 503" in await weather.error(city="Big Ben")
