import pytest

from stand_ins.web import Site, page
from tests.support import installed


@pytest.fixture(params=["weather", "orders", "web-tools", "notes"])
def case(request, tmp_path):
    """One of our servers: its command, a call to make, and words that the result must hold."""
    with Site({"/tea": page("<h1>Tea</h1><p>Steep the leaves for three minutes.</p>")}) as site:
        flags, tool, arguments, words = {
            "weather": (["--demo"], "weather_forecast", {"city": "London"}, "SAMPLE"),
            "orders": ([], "get_order_status", {"order_id": "1042"}, "DHL"),
            "web-tools": (
                ["--allow-host", "127.0.0.1"],
                "web_fetch",
                {"url": f"{site.url}/tea"},
                "three minutes",
            ),
            "notes": (
                ["--db", str(tmp_path / "notes.db")],
                "save_note",
                {"title": "Tea", "content": "Green"},
                "Tea",
            ),
        }[request.param]
        yield [installed(f"quartet-{request.param}"), *flags], tool, arguments, words
