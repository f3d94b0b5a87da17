import pytest

from quartet_mcp.kit import cursors

QUERY = {"tag": "tea", "since": None}


def test_a_cursor_gives_its_place_back():
    cursor = cursors.encode(("東京", 20), QUERY)
    assert cursors.decode(cursor, tuple[str, int], dict(reversed(QUERY.items()))) == ("東京", 20)


@pytest.mark.parametrize(
    "cursor",
    [
        cursors.encode(20, {"tag": "coffee"}),
        cursors.encode("20", QUERY),
        "",
        "20",
        "é",
        "kZGR" * 999,
    ],
    ids=["another query", "another shape", "empty", "a number", "not base64", "deeply nested"],
)
def test_any_other_cursor_is_refused(cursor):
    with pytest.raises(cursors.BadCursor, match="not from this list"):
        cursors.decode(cursor, int, QUERY)
