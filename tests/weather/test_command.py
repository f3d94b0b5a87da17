"""The installed command, as a host launches it."""

import subprocess
import sys

import pytest

from quartet_mcp.client import Client
from quartet_mcp.links import Subprocess
from stand_ins.weather.server import Reply
from tests.support import installed

COMMAND = installed("quartet-weather")


async def test_every_demo_result_is_labelled_and_no_service_is_asked(services):
    async with Client(Subprocess([COMMAND, "--demo", *services.flags])) as client:
        city = {"city": "London"}
        results = [
            await client.call_tool("weather_forecast", city),
            await client.call_tool("get_forecast", {"latitude": 0, "longitude": -180}),
            await client.call_tool("weather_alerts", {"city": "Seattle"}),
            await client.call_tool("weather_alerts", {"city": "London, ON"}),
            await client.call_tool("weather_air", city),
            await client.call_tool("weather_forecast", city | {"start_date": "1999-05-01"}),
            await client.call_tool("weather_chart", city),
        ]
        parts = [result["content"][0] for result in results]
        parts += [result["structuredContent"] for result in results[:-1]]
        parts.append(await client.read_resource("weather://London/forecast"))
        parts.append(await client.get_prompt("plan_outing", city))
        unknown = await client.call_tool("weather_forecast", {"city": "Oslo"})
    assert all("SAMPLE DATA" in str(part) for part in parts)
    assert unknown["isError"] and "sample data has only London" in unknown["content"][0]["text"]
    assert not services.requests


async def test_settings_arrive_and_the_key_stays_out_of_the_log(services):
    services.replies["forecast"] = Reply({"reason": "s3cret has expired"}, 400)
    command = [COMMAND, *services.flags, "--contact=ops@example.org", "--log-level=debug"]
    env = {
        "OPEN_METEO_API_KEY": "s3cret",
        "QUARTET_WEATHER_DEFAULT_CITY": "Portland, OR",
        "QUARTET_WEATHER_UNITS": "imperial",
        "no_proxy": "*",
    }
    link = Subprocess(command, env=env)
    async with Client(link) as client:
        data = (await client.call_tool("weather_forecast", {}))["structuredContent"]
    assert (data["place"], data["temperature"]) == ("Portland, Oregon, United States", 53.6)
    assert services.requests["forecast"][0].query["apikey"] == "s3cret"
    assert "[key] has expired" in link.stderr and "s3cret" not in link.stderr


@pytest.mark.parametrize(
    "flag", ["--timeout=0", "--timeout=301", "--contact=a\nb", "--forecast-url=localhost/v1"]
)
def test_a_bad_setting_is_named(flag):
    run = subprocess.run([COMMAND, flag], input=b"", capture_output=True)
    assert run.returncode and f"{flag.partition('=')[0]} ".encode() in run.stderr.splitlines()[-1]


def test_start_up_leaves_the_heavy_imports_for_later():
    script = (
        "import sys; from quartet_weather.server import Settings, create_server; "
        "create_server(Settings()); print(sorted({'httpx', 'PIL'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", script]).strip() == b"[]"


def test_only_a_chart_loads_pillow():
    script = "import sys, quartet_weather.service; print('PIL' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", script]).strip() == b"False"


def test_the_longest_timeout_is_accepted():
    assert subprocess.run([COMMAND, "--timeout=300"], input=b"").returncode == 0
