"""The specimen parts of a pathology report: "A. Breast, left, mastectomy:", "PART 2: SENTINEL NODE"."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ocpipe.components.values.scan import Scan
from ocpipe.pipeline.anchors import Anchors


class Part(NamedTuple):
    """The heading, which names the specimen, runs from `begin` to `heading_end`. It need not have a label."""

    label: str | None
    begin: int
    heading_end: int
    end: int


_LABEL = re.compile(
    r"\n[ \-]{0,8}(?P<whole>(?:(?P<word>part|specimen) ?#? ?(?P<named>[a-z]|\d\d?)\b[ \n:.)\-]+"
    r"|\(?(?:(?P<letter>[a-z])|(?P<number>\d\d?))(?:[\n:.)]|-\)| -)[ \n:.)]+)(?:sp: )?)(?=[\"(#]?[a-z0-9])"
)
_PROCEDURES = (
    *("ectomy", "excision", "biopsy", "biopsies", "resection", "dissection", "curettage", "exenteration"),
    "enucleation",
)
# These name a specimen only after a comma: "Lung, right, wedge:"
_SAMPLES = ("wedge", "core", "fna", "aspirat", "cytolog")
_ANCHORS = Anchors(*_PROCEDURES, *(f"  {sample}" for sample in _SAMPLES))
_SPECIMEN = re.compile("|".join([*_PROCEDURES, *(f", {sample}" for sample in _SAMPLES), r"\bbx\b|whipple|amputation"]))
_NAMED_SPECIMEN = re.compile(
    r"(?:[a-z0-9#,\-\"()]+ +){0,6}?\"?(?:nodes?|s?ln|breast|axilla|margin|lobe|contents|tissue|gland)\b[^\n:]{0,50}:"
)
_HEADING_CLOSES = re.compile(r"[a-z]*[^\n:]{0,22}?(?::| -|-\n|(?P<line_end>\n))")
_FINDING = re.compile(
    r"carcinoma|negative|positive|benign|changes|previous|prior|\bfree\b|\bare\b|\bis\b|number|status"
)
_FIELD = re.compile(r"margin|type|procedure|date|\bsite|\bwas\b|underwent|\bsize|\bof \w+\Z|performed|received|label")
_SUMMARY_ANCHORS = Anchors(
    "synop", " summary", " checklist", " comment", " note ", "parameters", " template", " staging"
)
_HEADING_END = re.compile(r"[:\n]| - ")
_LONGEST_HEADING = 140


def find_parts(scan: Scan, section_starts: Sequence[int] = ()) -> list[Part]:
    """A part ends at the next one, at the next section, or at a summary of the whole case."""
    labelled = list(_labelled(scan))
    taken = {offset for part in labelled for offset in range(part.begin, part.heading_end)}
    heads = labelled + [part for part in _unlabelled(scan) if part.heading_end - 1 not in taken]
    if not heads:
        return []
    heads.sort(key=lambda part: part.begin)
    stops = sorted([*(part.begin for part in heads), *map(scan.from_note, section_starts), *_summaries(scan)])
    stops.append(len(scan.low) + 1)
    spans = [
        (part.begin, part.heading_end, min(len(scan.low), stops[bisect_right(stops, part.heading_end)]))
        for part in heads
    ]
    return [Part(part.label, *map(scan.in_note, span)) for part, span in zip(heads, spans, strict=True)]


def _labelled(scan: Scan) -> Iterator[Part]:
    """Findings are listed with the same kinds of label, so only the kind that first heads a specimen counts."""
    style = None
    for found in _LABEL.finditer("\n" + scan.low):
        start = found.end() - 1
        heading = scan.low[start : scan.clause_end(start, _LONGEST_HEADING)]
        name = heading.partition(":")[0]
        if found["word"] or ((_SPECIMEN.search(name) or _NAMED_SPECIMEN.match(heading)) and not _FINDING.search(name)):
            kind = next(kind for kind in ("named", "letter", "number") if found[kind])
            style = kind if kind == "named" else style or kind
            if kind == style:
                closed = _HEADING_END.search(scan.low, start + 3, start + _LONGEST_HEADING)
                end = closed.start() if closed else start + len(heading)
                yield Part(found[kind].upper(), found.start("whole") - 1, end, end)


def _unlabelled(scan: Scan) -> Iterator[Part]:
    """ "Breast, left, mastectomy:" """
    done = 0
    for start in scan.starts(_ANCHORS):
        if start >= done and (closed := _HEADING_CLOSES.match(scan.low, start)):
            begin = scan.clause_start(start, _LONGEST_HEADING)
            begin = max(begin, scan.low.rfind(":", begin, start) + 1)
            name = scan.low[begin : closed.end() - 1]
            if closed["line_end"] and (scan.cased[closed.end() - 1] != "\n" or "," not in name):
                continue
            if " " in name.strip() and not _FINDING.search(name) and not _FIELD.search(name):
                done = closed.end()
                yield Part(None, begin + name.startswith(" "), done - 1, done - 1)


def _summaries(scan: Scan) -> list[int]:
    starts = [(scan.clause_start(start, 40), start) for start in scan.starts(_SUMMARY_ANCHORS)]
    return [
        begin for begin, start in starts if start - begin < 40 and "see" not in scan.low[max(0, start - 20) : start]
    ]
