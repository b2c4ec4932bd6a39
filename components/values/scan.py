"""A note made ready for the parsers, which look only around literal anchor words."""

import re
from bisect import bisect_right
from itertools import accumulate

from ocpipe.components.values.anchors import Anchors, find_anchors
from ocpipe.pipeline.tick_boxes import blank_unticked

_LOOKALIKES = tuple(zip("–—−‐‑×≥≤\xa0’“”Ⅰ", '-----x>< \'""I', strict=True))
# Before a small letter, a stop or the end of a long line came from scanning or wrapping. "pT2" and "c." open lines.
_SMALL_LETTER = r"(?=[a-z](?![A-Z.):]|p[TN]))"
_FALSE_STOP = re.compile(rf"\.(?= {_SMALL_LETTER})")
_WRAP = re.compile(rf"\n(?= {{0,8}}{_SMALL_LETTER})(?<=[^\n]{{40}}[^.\n]\n)")
_SPACES = re.compile("  +")
_JOINING_WORDS = ("of", "for", "the", "and", "in", "to", "with", "by", "is", "are", "from", "lymph", "than", "out")
_OPEN_BREAK = re.compile(
    r"\n(?:(?<=,\n)|(?<=\w\n)(?= ?(?:for|of|by) (?!note))|"
    + "|".join(rf"(?<= {word}\n)" for word in _JOINING_WORDS)
    + ")"
)


class Scan:
    """The note as `cased` and as `low`: ASCII, with single spaces, and without false stops or unticked options.

    In `low`, each real end of a sentence or line is a line break. The two share their offsets, which the parsers
    use, and `in_note` turns these into the note's own.
    """

    def __init__(self, text: str) -> None:
        plain = _ascii(blank_unticked(text)).replace("\r\n", "\n ").replace("\r", "\n").replace("\t", " ")
        if not plain.islower():
            plain = _WRAP.sub(" ", _FALSE_STOP.sub(" ", plain))
        low = (plain.lower() + " ").replace(". ", "\n ").replace(".\n", "\n\n")[:-1]
        low = _OPEN_BREAK.sub(" ", low)
        gaps = [gap.span() for gap in _SPACES.finditer(low)]
        kept = list(zip([0, *(end for _, end in gaps)], [*(begin + 1 for begin, _ in gaps), len(low)], strict=True))
        self.low = "".join([low[begin:end] for begin, end in kept])
        self.cased = "".join([plain[begin:end] for begin, end in kept])
        self._note_starts = [begin for begin, _ in kept]
        self._own_starts = list(accumulate([end - begin for begin, end in kept[:-1]], initial=0))
        self._anchored: list[set[int]] = []

    def in_note(self, position: int) -> int:
        piece = bisect_right(self._own_starts, position) - 1
        return self._note_starts[piece] + position - self._own_starts[piece]

    def span_in_note(self, begin: int, end: int) -> tuple[int, int]:
        return self.in_note(begin), self.in_note(end - 1) + 1

    def from_note(self, position: int) -> int:
        piece = bisect_right(self._note_starts, position) - 1
        limit = self._own_starts[piece + 1] if piece + 1 < len(self._own_starts) else len(self.low)
        return min(limit, self._own_starts[piece] + position - self._note_starts[piece])

    def starts(self, anchors: Anchors) -> list[int]:
        """Where the anchors begin, in order."""
        if anchors.number >= len(self._anchored):
            self._anchored = find_anchors(self.low)
        return sorted(self._anchored[anchors.number])

    def clause_start(self, position: int, reach: int) -> int:
        floor = max(0, position - reach)
        return max(floor, self.low.rfind("\n", floor, position) + 1)

    def clause_end(self, position: int, reach: int) -> int:
        end = self.low.find("\n", position, position + reach)
        return end if end >= 0 else min(len(self.low), position + reach)

    def before(self, pattern: re.Pattern[str], position: int, reach: int) -> re.Match[str] | None:
        """Search the `reach` characters that end at `position`, where the pattern's `\\Z` matches."""
        return pattern.search(self.low, max(0, position - reach), position)


def _ascii(text: str) -> str:
    if text.isascii():
        return text
    for lookalike, plain in _LOOKALIKES:
        text = text.replace(lookalike, plain)
    return text.encode("ascii", "replace").decode()
