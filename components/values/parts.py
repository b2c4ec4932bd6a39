"""The specimen parts of a pathology report: "A. Breast, left, mastectomy:", "PART 2: SENTINEL NODE"."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from typing import NamedTuple

from ocpipe.components.values.scan import Scan


class Part(NamedTuple):
    """The heading, which names the specimen, runs from `begin` to `heading_end`."""

    label: str
    begin: int
    heading_end: int
    end: int


_LABEL = re.compile(
    r"\n[ \-]{0,8}(?P<whole>(?:(?P<word>part|specimen) ?#? ?(?P<named>[a-z]|\d\d?)\b[ \n:.)\-]+"
    r"|\(?(?:(?P<letter>[a-z])|(?P<number>\d\d?))(?:[\n:.)]|-\)| -)[ \n:.)]+))(?=[\"(]?[a-z])"
)
_SPECIMEN = re.compile(r"[a-z]ectomy|excision|biops|resection|dissection|\bbx\b|curett|whipple|exenteration|amputation")
_NAMED_SPECIMEN = re.compile(
    r"(?:[a-z0-9#,\-\"()]+ +){0,6}?\"?(?:nodes?|breast|axilla|margin|lobe|contents|tissue|gland)\b[^\n:]{0,50}:"
)
_FINDING = re.compile(
    r"carcinoma|negative|positive|benign|changes|previous|prior|\bfree\b|\bare\b|\bis\b|number|status"
)
_SUMMARY_ANCHORS = (
    "synop",
    " summary",
    " checklist",
    " comment",
    " note ",
    "parameters",
    " template",
    " staging",
    " tumor characteristics",
)
_HEADING_END = re.compile(r"[:\n]| - ")


def find_parts(scan: Scan, section_starts: Sequence[int] = ()) -> list[Part]:
    """A part ends at the next one, at the next section, or at a summary of the whole case.

    Findings are listed with the same kinds of label, so a label counts where it heads the name of a specimen and is
    of the kind that the first such label is.
    """
    heads: list[tuple[str, int, int]] = []
    style = None
    for found in _LABEL.finditer("\n" + scan.low):
        begin, start = found.start("whole") - 1, found.end() - 1
        heading = scan.low[start : scan.clause_end(start, 140)]
        name = heading.partition(":")[0]
        if not (
            found["word"] or ((_SPECIMEN.search(name) or _NAMED_SPECIMEN.match(heading)) and not _FINDING.search(name))
        ):
            continue
        kind = next(kind for kind in ("named", "letter", "number") if found[kind])
        style = kind if kind == "named" else style or kind
        if kind == style:
            end = _HEADING_END.search(scan.low, start + 3, start + 140)
            heads.append((found[kind].upper(), begin, end.start() if end else start + len(heading)))
    if not heads:
        return []
    stops = sorted(
        [*(begin for _, begin, _ in heads), *map(scan.from_note, section_starts), *_summaries(scan), len(scan.low)]
    )
    return [
        Part(label, *map(scan.in_note, (begin, end, stops[min(bisect_right(stops, end), len(stops) - 1)])))
        for label, begin, end in heads
    ]


def _summaries(scan: Scan) -> list[int]:
    starts = [(scan.clause_start(start, 40), start) for start in scan.starts(_SUMMARY_ANCHORS)]
    return [
        begin for begin, start in starts if start - begin < 40 and "see" not in scan.low[max(0, start - 20) : start]
    ]
