import pytest

from quartet_mcp.kit.text import escape_controls, fold, without_accents, without_controls


@pytest.mark.parametrize(
    ("written", "typed"),
    [
        ("Søren Łukasz", "soren lukasz"),
        ("STRAẞE", "strasse"),
        ("İzmir", "izmir"),
        ("Ｔｏｋｙｏ", "tokyo"),
        ("O’Brien", "o'brien"),
        ("Ἀθῆναι", "αθηναι"),
        ("שָׁלוֹם", "שלום"),
    ],
)
def test_spellings_that_fold_alike(written, typed):
    assert fold(written) == fold(typed)


@pytest.mark.parametrize(("one", "other"), [("かき", "がき"), ("कल", "काल"), ("한", "하")])
def test_marks_that_make_another_word_stay(one, other):
    assert fold(one) != fold(other)


def test_accents_go_and_case_stays():
    assert without_accents("Ærø Đà Nẵng") == "Aero Da Nang"


def test_control_characters():
    text = "\x1b[31ma\tb\n\u202ec\x07"
    assert without_controls(text) == "a\tb\nc"
    assert escape_controls(text) == "\\x1b[31ma\tb\n\\u202ec\\x07"
