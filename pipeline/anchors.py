"""The literal words around which parsers look. One pass over a note finds those of all parsers."""

from collections import defaultdict
from functools import lru_cache

from ahocorasick_rs import BytesAhoCorasick, Implementation

_WORD_BYTES = bytes(code if chr(code).isalnum() else 32 for code in range(256))
_NUMBERS: dict[tuple[str, ...], int] = {}
_NONE: list[int] = []


class Anchors:
    """Words in lower case, made once when a parser is loaded.

    A space in a word matches anything but a letter or digit. A leading space is not counted as the word's start.
    """

    def __init__(self, *words: str) -> None:
        self.number = _NUMBERS.setdefault(words, len(_NUMBERS))


def find_anchors(low: str) -> dict[int, list[int]]:
    """Where the words of each `Anchors`, by its number, begin in an ASCII text, in order."""
    matcher, targets = _matcher(len(_NUMBERS))
    starts: defaultdict[int, set[int]] = defaultdict(set)
    for word, begin, _ in matcher.find_matches_as_indexes(f" {low} ".encode().translate(_WORD_BYTES), overlapping=True):
        number, shift = targets[word]
        starts[number].add(begin + shift)
    return {number: sorted(starts[number]) if number in starts else _NONE for number in _NUMBERS.values()}


@lru_cache(maxsize=1)
def _matcher(groups: int) -> tuple[BytesAhoCorasick, list[tuple[int, int]]]:
    """The matcher is built again whenever the number of groups has grown."""
    words = [(number, word) for group, number in _NUMBERS.items() for word in group]
    patterns = [word.encode().translate(_WORD_BYTES) for _, word in words]
    matcher = BytesAhoCorasick(patterns, implementation=Implementation.DFA)
    return matcher, [(number, 0 if word.startswith(" ") else -1) for number, word in words]
