"""Small whole numbers, in figures, words or Roman numerals."""

import re

_UNITS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
_TEENS = ("ten", "eleven", "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen")
_TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
_WORDS = {
    **{word: number for number, word in enumerate(_UNITS + _TEENS)},
    **{word: 10 * number for number, word in enumerate(_TENS, 2)},
    "none": 0,
    "no": 0,
    "o": 0,
    "a": 1,
    "single": 1,
}
_ROMAN = {"i": 1, "v": 5, "x": 10}

SPELT = rf"(?:{'|'.join(_TENS)})(?:[ \-]{{1,2}}(?:{'|'.join(_UNITS)}))?|{'|'.join(_TEENS + _UNITS)}|single|none"
# The look-ahead turns most words away at their first letter.
COUNT = rf"(?=[\dzotfsen])(?:\d{{1,3}}|{SPELT})\b"


def count_of(words: str) -> int:
    return int(words) if words.isdigit() else sum(_WORDS[word] for word in re.findall("[a-z]+", words))


def roman_number(numeral: str) -> int:
    if numeral.isdigit():
        return int(numeral)
    digits = [_ROMAN[letter] for letter in numeral]
    return sum(-digit if digit < after else digit for digit, after in zip(digits, [*digits[1:], 0], strict=True))
