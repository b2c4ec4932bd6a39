"""Finds the specimen parts of a pathology report: "A. Breast, left, mastectomy:", "PART 2: SENTINEL NODE"."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from ocpipe.components.diagnoses.findings import Findings

# "Part 2:", "Specimen #B.", "(A)", "3." or "[1]" at the start of a sentence.
_LABEL = re.compile(
    r"\n[ \-]{0,8}(?P<whole>(?:(?P<word>part|specimen) ?#? ?(?P<named>[a-z]|\d\d?)\b[ \n:.)\-]+"
    r"|[(\[]?(?:(?P<letter>[a-z])|(?P<number>\d\d?))(?:[\n:.)\]]|-\)| -)[ \n:.)]+)(?:sp: )?)(?=[\"(#]?[a-z0-9])"
)
# From the word for a procedure to the end of its heading.
_HEADING_CLOSES = re.compile(r"[a-z]*[^\n:]{0,22}?(?::| -|-\n|(?P<line_end>\n))")
_HEADING_END = re.compile(r"[:\n]| - ")
# "Date of biopsy" and "Extent of resection" are fields of a form.
_FIELD_OF = re.compile(r"\bof \w+\Z")
_LONGEST_HEADING = 140
_LONGEST_NAME = 90


class Part(NamedTuple):
    """The heading, which names the specimen, runs from `begin` to `heading_end`. It need not have a label."""

    label: str | None
    begin: int
    heading_end: int
    end: int


def find_parts(note: Findings) -> list[Part]:
    """A part ends at the next one, at the next section, or at a summary of the whole case."""
    layout = note.layout
    labelled = list(_labelled(note))
    taken = {offset for part in labelled for offset in range(part.begin, part.heading_end)}
    parts = labelled + [part for part in _unlabelled(note) if part.heading_end - 1 not in taken]
    if not parts:
        return []
    parts.sort(key=lambda part: part.begin)
    section_ends = (layout.from_note(section.end) for section in note.sections.all)
    stops = sorted([*(part.begin for part in parts), *section_ends, *_summaries(note), len(layout.low) + 1])
    ends = [min(len(layout.low), stops[bisect_right(stops, part.heading_end)]) for part in parts]
    return [
        Part(part.label, *map(layout.in_note, (part.begin, part.heading_end, end)))
        for part, end in zip(parts, ends, strict=True)
    ]


def _labelled(note: Findings) -> Iterator[Part]:
    """Findings are listed with the same kinds of label, so only the kind that first heads a specimen counts."""
    layout, style = note.layout, None
    # A section's text begins a line, also where it follows its heading: "DIAGNOSIS: 1. Lymph nodes".
    starts = [0, *(layout.from_note(section.begin) for section in note.sections.all), len(layout.low) + 1]
    spaced = " " + layout.low
    for found in _LABEL.finditer(
        "".join(f"\n{spaced[begin + 1 : end]}" for begin, end in pairwise(sorted(set(starts))))
    ):
        start = found.end() - 1
        end = layout.clause_end(start, _LONGEST_HEADING)
        kind = next(kind for kind in ("named", "letter", "number") if found[kind])
        if found["word"] or (style in (None, kind) and _names_specimen(note, start, end)):
            style = kind
            closed = _HEADING_END.search(layout.low, start + 3, start + _LONGEST_HEADING)
            end = closed.start() if closed else end
            yield Part(found[kind].upper(), found.start("whole") - 1, end, end)


def _names_specimen(note: Findings, begin: int, end: int) -> bool:
    """Whether the words after a label name a procedure, or else a site or a specimen before a colon."""
    words = note.words
    name, colon, _ = note.layout.low[begin:end].partition(":")
    if words["findings"].search(name):
        return False
    if (
        words["resection"].search(name)
        or words["biopsy"].search(name)
        or words["needle"].search(name.partition(",")[2])
    ):
        return True
    if not (colon and name) or len(name) > _LONGEST_NAME:
        return False
    return bool(
        words["specimens"].search(name) or note.places.within(*note.layout.span_in_note(begin, begin + len(name)))
    )


def _unlabelled(note: Findings) -> Iterator[Part]:
    """Finds headings such as "Breast, left, mastectomy:" by their procedure."""
    layout, words, done = note.layout, note.words, 0
    needles = [start for start in layout.starts(words["needle"].anchors) if layout.low[start - 2 : start] == ", "]
    for start in sorted(layout.starts(words["resection"].anchors) + layout.starts(words["biopsy"].anchors) + needles):
        if start < done or not (closed := _HEADING_CLOSES.match(layout.low, start)):
            continue
        begin = layout.clause_start(start, _LONGEST_HEADING)
        begin = max(begin, layout.low.rfind(":", begin, start) + 1)
        name = layout.low[begin : closed.end() - 1]
        if closed["line_end"] and (layout.cased[closed.end() - 1] != "\n" or "," not in name):
            continue
        if " " in name.strip() and not (
            words["findings"].search(name) or words["fields"].search(name) or _FIELD_OF.search(name)
        ):
            done = closed.end()
            yield Part(None, begin + name.startswith(" "), done - 1, done - 1)


def _summaries(note: Findings) -> list[int]:
    """Where the sentences begin that open a summary. "See comment" opens none."""
    layout = note.layout
    starts = [(layout.clause_start(start, 40), start) for start in layout.starts(note.words["summaries"].anchors)]
    return [
        begin for begin, start in starts if start - begin < 40 and "see" not in layout.low[max(0, start - 20) : start]
    ]
