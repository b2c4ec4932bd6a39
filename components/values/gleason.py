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
_PATTERN_ANCHORS = Anchors(
    *(f" {rank} {word}" for rank in ("primary", "secondary") for word in ("gleason", "pattern", "grade", " pre")),
    " gleason pattern",
)
_RANK = r"(?:primary|secondary)"
# "Primary Gleason Pattern: Grade 4", "Gleason pattern, secondary: 3"
_PATTERN_FIELD = (
    rf"(?:{_RANK}(?: \([a-z ]{{1,24}}\))? (?:gleason )?(?:pattern|grade)|gleason pattern[ ,(]+{_RANK}\)?)"
    r"(?:[\s:;=\-]|gleason|pattern|grade|is\b)*([1-5])\b"
)
_PATTERN_FIELDS = re.compile(rf"{_PATTERN_FIELD}(?:/5)?(?: ?\(\d\d ?%\))?\D{{0,30}}?{_PATTERN_FIELD}")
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
        fields = find_names(layout, _PATTERN_ANCHORS, _PATTERN_FIELDS)
        patterns = [Value("gleason", _score(*_in_order(found)), *found.span()) for found in fields if _has_both(found)]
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


def _has_both(fields: re.Match[str]) -> bool:
    return "primary" in fields[0] and "secondary" in fields[0]


def _in_order(fields: re.Match[str]) -> tuple[str, str]:
    is_in_order = fields[0].index("primary") < fields[0].index("secondary")
    return (fields[1], fields[2]) if is_in_order else (fields[2], fields[1])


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
