"""The literal words around which the parsers look. One pass over a note finds those of all parsers."""

from functools import cache

from ahocorasick_rs import BytesAhoCorasick, Implementation

_WORD_BYTES = bytes(code if chr(code).isalnum() else 32 for code in range(256))
_GROUPS: list[tuple[str, ...]] = []


class Anchors:
    """A module's constant. A space in a word stands for anything but a letter or digit, and is not where it begins."""

    def __init__(self, *words: str) -> None:
        self.number = len(_GROUPS)
        _GROUPS.append(words)


def find_anchors(low: str) -> list[set[int]]:
    """For each `Anchors` by its number, where its words begin in an ASCII text."""
    matcher, targets = _matcher(len(_GROUPS))
    starts: list[set[int]] = [set() for _ in _GROUPS]
    for word, begin, _ in matcher.find_matches_as_indexes(f" {low} ".encode().translate(_WORD_BYTES), overlapping=True):
        number, shift = targets[word]
        starts[number].add(begin + shift)
    return starts


@cache
def _matcher(groups: int) -> tuple[BytesAhoCorasick, list[tuple[int, int]]]:
    words = [(number, word) for number in range(groups) for word in _GROUPS[number]]
    matcher = BytesAhoCorasick([word.encode() for _, word in words], implementation=Implementation.DFA)
    return matcher, [(number, 0 if word.startswith(" ") else -1) for number, word in words]
