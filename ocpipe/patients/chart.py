"""A patient's notes as linking and choosing see them: annotations and their places, without the text."""

from collections.abc import Collection, Iterable
from functools import cached_property
from typing import NamedTuple

from ocpipe.pipeline.formats.tables.context import Context
from ocpipe.pipeline.partial_date import PartialDate
from ocpipe.pipeline.record import Record
from ocpipe.pipeline.spans import Span


class ChartNote:
    """One note of a patient. `number` is its place in the chart, which is in order of date with undated notes last."""

    def __init__(self, record: Record, sections_left_out: Collection[str] = ()) -> None:
        self.record = record
        self.number = 0
        self.note_id: str = record["note_id"]
        self.date = note_date(record)
        self.iso_date = str(self.date) if self.date else None
        self._sections_left_out = sections_left_out
        self._sentences: dict[Span, Span] = {}
        self._wordings: dict[Span, int] = {}

    def __repr__(self) -> str:
        return f"ChartNote({self.note_id!r})"

    def findings(self, name: str) -> list[Record]:
        """The record's list of that name, such as "values", without what stands in a section that is left out."""
        found: list[Record] = self.record.get(name, [])
        if not self._sections_left_out:
            return found
        return [finding for finding in found if self._context.section(finding) not in self._sections_left_out]

    def evidence(self, finding: Record) -> "Evidence":
        return Evidence(self, finding["begin"], finding["end"])

    def section(self, offset: int) -> str | None:
        return self._context.section({"begin": offset})

    def sentence_span(self, begin: int, end: int) -> Span:
        if (span := self._sentences.get((begin, end))) is None:
            span = self._sentences[begin, end] = self._context.sentence_span({"begin": begin, "end": end})
        return span

    def wording(self, begin: int, end: int) -> int:
        """A number that is the same for every copy of the sentence there, whatever its case and spacing."""
        span = self.sentence_span(begin, end)
        if span not in self._wordings:
            sentence = self.record["text"][slice(*span)]
            self._wordings[span] = hash(" ".join(sentence.lower().split()).strip(" .-*"))
        return self._wordings[span]

    @cached_property
    def _context(self) -> Context:
        return Context(self.record)


class Evidence(NamedTuple):
    """The words of a note that back a fact. `text` and `sentence` are for writers and callers, not for choosing."""

    note: ChartNote
    begin: int
    end: int

    @property
    def section(self) -> str | None:
        return self.note.section(self.begin)

    @property
    def sentence_span(self) -> Span:
        return self.note.sentence_span(self.begin, self.end)

    @property
    def wording(self) -> int:
        """Equal for text that was copied forward. It differs between processes, so never sort by it or store it."""
        return self.note.wording(self.begin, self.end)

    @property
    def position(self) -> tuple[int, int]:
        """Sorts evidence in the order of the chart."""
        return self.note.number, self.begin

    @property
    def text(self) -> str:
        return str(self.note.record["text"][self.begin : self.end])

    @property
    def sentence(self) -> str:
        return str(self.note.record["text"][slice(*self.sentence_span)])


def chart_of(records: Iterable[Record], sections_left_out: Collection[str] = ()) -> list[ChartNote]:
    """A patient's notes, numbered in the order of the chart."""
    notes = [ChartNote(record, sections_left_out) for record in records]
    notes.sort(key=lambda note: (note.date is None, note.date, note.note_id))
    for number, note in enumerate(notes):
        note.number = number
    return notes


def note_date(record: Record) -> PartialDate | None:
    """The day on which the specimen was collected, or else the date that came with the note, or else its header's."""
    stated = {value.get("detail"): value["value"] for value in reversed(record["values"]) if value["kind"] == "date"}
    dates = (stated.get("collected"), record["date"], stated.get("note"), stated.get("reported"))
    return next(filter(None, map(PartialDate.parse, dates)), None)


def name_of(finding: Record) -> str:
    """What to call a finding in a table: its concept's name, or else its own words. Only acronyms keep their case."""
    words = (finding.get("name") or finding["text"]).split()
    return " ".join(word.lower() if word[1:].islower() else word for word in words)
