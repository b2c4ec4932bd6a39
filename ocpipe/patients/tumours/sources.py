"""A note as a source of facts: how far each part of it is trusted, and what amendments have corrected in it."""

from bisect import bisect_left, bisect_right
from operator import itemgetter
from typing import NamedTuple

from ocpipe.patients.chart import ChartNote, Evidence
from ocpipe.patients.reading import Rank
from ocpipe.pipeline.lexicon import Meaning, Meanings, Site
from ocpipe.pipeline.partial_date import PartialDate
from ocpipe.pipeline.record import Record
from ocpipe.pipeline.spans import Span
from ocpipe.typesystem import own

NODE = "lymph node"
WHOLE_NOTE = (0, 1 << 62)

_RANKS = {
    **dict.fromkeys(("clinical_diagnosis", "frozen_section"), Rank.PROVISIONAL),
    **dict.fromkeys(("clinical_history", "past_medical_history", "past_surgical_history"), Rank.HISTORY),
    "problem_list": Rank.HISTORY,
}
_RANKS_IN_PATHOLOGY = {
    **_RANKS,
    **dict.fromkeys(("present_illness", "postoperative_diagnosis"), Rank.HISTORY),
    **dict.fromkeys(("gross", "specimen"), Rank.GROSS),
    **dict.fromkeys(("diagnosis", "synoptic", "impression", "ancillary_studies"), Rank.FINAL),
    "addendum": Rank.ADDENDUM,
}
_YEAR_DAYS = 366
_DATE_REACH = 20
_BEGIN = itemgetter("begin")


def is_a_year_after(later: PartialDate | None, earlier: PartialDate | None) -> bool:
    """Whether surely more than a year lies between two dates. False where either is unknown."""
    return bool(later and earlier and earlier.gap_until(later) > _YEAR_DAYS)


class Correction(NamedTuple):
    """An amendment's new side or site for some `spans` of a report. `was` is the wrong side, or the wrong organ."""

    kind: str
    was: str
    value: str
    evidence: Evidence
    spans: list[Span]


class Source:
    """`conclusions` are a pathology report's sections for its diagnosis.

    Amendments add to `corrections`, to `new_diagnoses`, and to `reranked`, where the last span at a place wins.
    """

    def __init__(self, note: ChartNote) -> None:
        self.note = note
        self.is_pathology = note.record.get("note_kind") == own.PATHOLOGY
        self.meanings = Meanings.of_record(note.record)
        self.parts: list[Record] = note.record.get("parts", [])
        self.diagnoses = note.findings("diagnoses")
        sections = note.record["sections"] if self.is_pathology else ()
        self.conclusions = [(each["begin"], each["end"]) for each in sections if each["name"] == "diagnosis"]
        self.corrections: list[Correction] = []
        self.new_diagnoses: list[Span] = []
        self.reranked: list[tuple[Span, Rank]] = []

    def rank(self, offset: int) -> Rank:
        for (begin, end), rank in reversed(self.reranked):
            if begin <= offset < end:
                return rank
        section = self.note.section(offset) or ""
        if self.is_pathology:
            return _RANKS_IN_PATHOLOGY.get(section, Rank.PATHOLOGY)
        return _RANKS.get(section, Rank.CLINIC)

    def diagnosis_rank(self, offset: int) -> Rank:
        """A report that has no section for its diagnosis gives it part by part."""
        rank = self.rank(offset)
        return Rank.FINAL if rank == Rank.PATHOLOGY and not self.conclusions and self.part(offset) else rank

    def part(self, offset: int) -> Record | None:
        index = bisect_right(self.parts, offset, key=_BEGIN) - 1
        return self.parts[index] if index >= 0 and offset < self.parts[index]["end"] else None

    def is_resection(self, offset: int) -> bool:
        """Whether the specimen that is described there is more than a biopsy."""
        part = self.part(offset)
        if part and part["sampling"]:
            return bool(part["sampling"] == own.RESECTION)
        samplings = {part["sampling"] for part in self.parts} - {None}
        if samplings or not self.is_pathology:
            return own.RESECTION in samplings
        return any(event["type"] == "surgery" for event in self.note.record.get("events", ()))

    def date_after(self, finding: Record) -> Record | None:
        """The date that follows in the same sentence with no other finding between: "colon cancer, dx 6/2019"."""
        record, end = self.note.record, finding["end"]
        dates = (each for each in _within(record["values"], end, end + _DATE_REACH) if each["kind"] == "date")
        date = next(dates, None)
        if date is None or date["begin"] >= self.note.sentence_span(finding["begin"], end)[1]:
            return None
        is_parted = any(_within(record.get(name, []), end, date["begin"]) for name in ("mentions", "events"))
        return None if is_parted else date

    def events_in(self, begin: int, end: int) -> list[Record]:
        return _within(self.note.record.get("events", []), begin, end)

    def meanings_in(self, begin: int, end: int) -> list[Meaning]:
        return list(map(self.meanings.of_mention, _within(self.note.record["mentions"], begin, end)))

    def site(self, finding: Record) -> Site | None:
        """The site of a diagnosis, a part or a value, as amendments leave it."""
        site = self.meanings.of_code(finding.get("site")).site
        correction = self.correction(own.SITE, site.organ.name, finding["begin"]) if site else None
        return self.meanings.of_code(correction.value).site if correction else site

    def side(self, finding: Record) -> str | None:
        """The side of a diagnosis, a part or a value, as amendments leave it."""
        side: str | None = finding.get("side")
        correction = self.correction(own.SIDE, side, finding["begin"])
        return correction.value if correction else side

    def correction(self, kind: str, was: str | None, offset: int) -> Correction | None:
        """The correction of that side or organ at a place. None reaches the patient's history."""
        for each in reversed(self.corrections):
            if (each.kind, each.was) == (kind, was) and any(begin <= offset < end for begin, end in each.spans):
                return None if self.rank(offset) == Rank.HISTORY else each
        return None

    def regions(self) -> set[str]:
        """The regions of the organs that the note names."""
        sites = (self.meanings.of_mention(mention).site for mention in self.note.record["mentions"])
        return {site.organ.region for site in sites if site} - {NODE}


def _within(findings: list[Record], begin: int, end: int) -> list[Record]:
    return findings[bisect_left(findings, begin, key=_BEGIN) : bisect_left(findings, end, key=_BEGIN)]
