"""The Gleason score and grade group of a prostate cancer."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from operator import attrgetter

from ocpipe.components.values.names import Names, find_names
from ocpipe.components.values.value import Value
from ocpipe.components.values.wording import Wording
from ocpipe.pipeline.anchors import Anchors
from ocpipe.pipeline.layout import Layout

_ANCHORS = Anchors(" gleason", " gs ", " gl ", *(f" {short}{first}" for short in ("gs", "gl") for first in "3456789"))
# "Gleason 3+4=7", "Gleason score 7 (3+4)", "Gleason's grade: 4 + 5", "Total Gleason score: 8"
_GLEASON = re.compile(
    r"""gleason(?:[\s:=\-(,]|'?s\b|score|sum|grades?|patterns?|combined|total|of\b|is\b|was\b|\([a-z +]{1,40}\)){0,14}?
        (?:(?P<sum>[2-9]|10)[ab]?(?:/10|[ ]of[ ]10)?(?:[\s,=(]|grades?|patterns?){1,5})??
        (?:(?P<primary>[1-5])\s{0,2}\+\s{0,2}(?P<secondary>[1-5])(?(sum)\)?|(?:\)?[ ]?=[ ]?(?:10|\d))?))(?!\d)
      | gleason(?:[\s:=\-(]|'?s\b|score|sum|grade|combined|total|of\b|is\b|was\b){0,10}?(?P<only>[6-9]|10)
            (?![\d%]|\.\d)""",
    re.VERBOSE,
)
_SHORT_GLEASON = re.compile(r"(?:gs|gl) ?(?:\d+ ?\()?([3-5]) ?\+ ?([3-5])\b")
_PRIMARY_ANCHORS = Anchors(" primary gleason", " primary pattern", " primary grade", " primary  pre", " predominant")
_PATTERN = r"(?: \([a-z ]{1,24}\))? (?:gleason )?(?:pattern|grade)(?:[\s:;=\-]|gleason|pattern|grade|is\b)*"
# "Primary Gleason Pattern: Grade 4. Secondary Gleason Pattern: Grade 3"
_PATTERN_FIELDS = re.compile(
    rf"(?:primary|predominant){_PATTERN}([1-5])(?:/5)?(?: ?\(\d\d ?%\))?\D{{0,30}}secondary{_PATTERN}([1-5])\b"
)
_TOTAL_REACH = 140
_GROUP_NUMBER = re.compile(
    r"(?:[\s:=\-)]|\([^()]{0,30}\)|grade|group|is\b|of\b){0,8}?(?P<number>[1-5]|iv|v|i{1,3})(?![\w%+]|\.\d| ?[\-+] ?\d)"
)
_ROMAN = {"i": "1", "ii": "2", "iii": "3", "iv": "4", "v": "5"}


class Gleason:
    """The score as "3+4=7", or as "7" where the patterns are not given; and the grade group."""

    def __init__(self, wording: Wording) -> None:
        self._group_names = Names(wording.entries["grade_group"])

    def find(self, layout: Layout) -> Iterator[Value]:
        fields = find_names(layout, _PRIMARY_ANCHORS, _PATTERN_FIELDS)
        patterns = [Value("gleason", _score(*found.groups()), *found.span()) for found in fields]
        yield from patterns
        yield from (score for score in _scores(layout) if not _is_total(score, patterns))
        done = 0
        for name in self._group_names.find(layout):
            is_unqualified = name[0] == "group" and not layout.low.endswith((": ", ") "), 0, name.start())
            if name.start() >= done and not is_unqualified and (found := _GROUP_NUMBER.match(layout.low, name.end())):
                done = found.end()
                yield Value("grade_group", _ROMAN.get(found["number"], found["number"]), name.start(), done)


def _score(primary: str, secondary: str) -> str:
    return f"{primary}+{secondary}={int(primary) + int(secondary)}"


def _scores(layout: Layout) -> Iterator[Value]:
    for start in layout.starts(_ANCHORS):
        if short := _SHORT_GLEASON.match(layout.low, start):
            yield Value("gleason", _score(*short.groups()), *short.span())
        elif found := _GLEASON.match(layout.low, start):
            yield Value("gleason", found["only"] or _score(found["primary"], found["secondary"]), *found.span())


def _is_total(score: Value, patterns: list[Value]) -> bool:
    """Whether a score is only the sum of the two patterns that a form gives just before it."""
    index = bisect_right(patterns, score.begin, key=attrgetter("end"))
    last = patterns[index - 1] if index else None
    return bool(last and score.begin - last.end < _TOTAL_REACH and str(last.value).endswith(f"={score.value}"))
