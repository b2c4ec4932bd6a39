"""The Gleason score and grade group of a prostate cancer."""

import re
from collections.abc import Iterator

from ocpipe.components.values.value import Value
from ocpipe.pipeline.anchors import Anchors
from ocpipe.pipeline.layout import Layout

_ANCHORS = Anchors(" gleason", " grade group", " gs ", " gl ")
# "Gleason 3+4=7", "Gleason score 7 (3+4)", "Gleason's grade: 4 + 5", "Total Gleason score: 8"
_GLEASON = re.compile(
    r"""gleason(?:[\s:=\-(,]|'?s\b|score|sum|grades?|patterns?|combined|total|of\b|is\b|was\b|\([a-z +]{1,40}\)){0,14}?
        (?:(?P<sum>[2-9]|10)(?:/10|[ ]of[ ]10)?(?:[\s,=(]|grades?|patterns?){1,5})??
        (?:(?P<primary>[1-5])\s{0,2}\+\s{0,2}(?P<secondary>[1-5])(?(sum)\)?|(?:\)?[ ]?=[ ]?(?:10|\d))?))(?!\d)
      | gleason(?:[\s:=\-(]|'?s\b|score|sum|grade|combined|total|of\b|is\b|was\b){0,10}?(?P<only>[6-9]|10)
            (?![\d%]|\.\d)""",
    re.VERBOSE,
)
_PATTERN_FIELDS = re.compile(
    r"primary (?:gleason )?(?:pattern|grade)\D{0,22}([1-5])(?:/5)?\D{0,30}secondary (?:gleason )?"
    r"(?:pattern|grade)\D{0,22}([1-5])\b"
)
_SHORT_GLEASON = re.compile(r"(?:gs|gl) ?(?:\d+ ?\()?([3-5]) ?\+ ?([3-5])\b")
_GRADE_GROUP = re.compile(r"grade group[ :=]{1,3}([1-5])\b")


def find_gleason(layout: Layout) -> Iterator[Value]:
    """The score as "3+4=7", or as "7" where the patterns are not given; and the grade group."""
    for start in layout.starts(_ANCHORS):
        if group := _GRADE_GROUP.match(layout.low, start):
            yield Value("grade_group", group[1], start, group.end())
        elif short := _SHORT_GLEASON.match(layout.low, start):
            yield Value("gleason", f"{short[1]}+{short[2]}={int(short[1]) + int(short[2])}", start, short.end())
        elif found := _GLEASON.match(layout.low, start):
            patterns = found.group("primary", "secondary")
            if found["only"] and (fields := layout.before(_PATTERN_FIELDS, start, 140)):
                patterns = fields.groups() if int(fields[1]) + int(fields[2]) == int(found["only"]) else patterns
            score = f"{'+'.join(patterns)}={sum(map(int, patterns))}" if patterns[0] else found["only"]
            yield Value("gleason", score, start, found.end())
