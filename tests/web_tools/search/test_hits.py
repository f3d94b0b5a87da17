"""The text of a search result."""

import pytest

from quartet_web_tools.search.hits import plain_snippet


@pytest.mark.parametrize(
    ("snippet", "text"),
    [
        ("A Vec<T> in a <div>", "A Vec<T> in a <div>"),
        ("A <strong>Vec</strong>&lt;T&gt;", "A Vec<T>"),
    ],
)
def test_a_snippet_loses_its_tags_and_keeps_its_brackets(snippet, text):
    assert plain_snippet(snippet) == text
