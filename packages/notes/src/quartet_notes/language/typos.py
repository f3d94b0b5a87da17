"""What a mistyped word may have been meant as."""

import string

_ALPHABETS = (
    string.ascii_lowercase,
    "абвгдежзиклмнопрстуфхцчшщъыьэюяіє",
    "αβγδεζηθικλμνξοπρστυφχψω",
    "ابتثجحخدذرزسشصضطظعغفقكلمنهويپچژگ",
)
# A short word is one letter away from too many others.
_LENGTHS = range(4, 31)


def near_spellings(word: str) -> set[str]:
    """The word with one letter added, dropped or changed, or two neighbours swapped."""
    letters = next((alphabet for alphabet in _ALPHABETS if word[:1] in alphabet), "")
    if not letters or not word.isalpha() or len(word) not in _LENGTHS:
        return set()
    spellings = set()
    for cut in range(len(word) + 1):
        left, right = word[:cut], word[cut:]
        spellings.add(left + right[1:])
        spellings.add(left + right[1:2] + right[:1] + right[2:])
        for letter in letters:
            spellings.add(left + letter + right)
            spellings.add(left + letter + right[1:])
    return spellings - {word}
