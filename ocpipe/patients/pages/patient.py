"""A patient's page: tumours, timeline, and the notes that every value links into."""

from collections.abc import Iterator
from typing import NamedTuple

from markupsafe import Markup

from ocpipe.patients.columns import COLUMNS
from ocpipe.patients.columns.row import Row
from ocpipe.patients.dating import When
from ocpipe.patients.evidence import Evidence
from ocpipe.patients.note import Note
from ocpipe.patients.patient import Patient
from ocpipe.patients.tables import GUESSED
from ocpipe.pipeline.errors import counted
from ocpipe.pipeline.formats.pages.note import anchor, render_note
from ocpipe.pipeline.formats.pages.page import render

_LABELS = {
    "laterality": "Side",
    "size_mm": "Size",
    "er": "ER",
    "pr": "PR",
    "her2": "HER2",
    "ki67": "Ki-67",
    "pd_l1": "PD-L1",
    "msi": "MSI",
    "mmr": "MMR",
    **{name: name for name in ("pT", "pN", "pM", "cT", "cN", "cM")},
}
_IN_TIMELINE = ("first_date", "first_date_basis")
_UNITS = {"size_mm": " mm", "ki67": "%"}
_QUOTED = 70
_QUOTES_PER_CELL = 3


class _Quote(NamedTuple):
    """Evidence in its sentence. `source` names its note, and `anchor` leads there."""

    before: str
    words: str
    after: str
    source: str
    anchor: str

    @property
    def hint(self) -> str:
        return " ".join(f"{self.before}{self.words}{self.after}".split())


class _Fact(NamedTuple):
    label: str
    value: str
    disputed: bool
    quotes: list[_Quote]


class _Tumour(NamedTuple):
    title: str
    facts: list[_Fact]
    conflicts: list[_Fact]
    guessed: list[str]


class _Entry(NamedTuple):
    kind: str
    title: str
    when: When | None
    quote: _Quote


class _Quotes:
    """Remembers what is quoted, so that each note is rendered with the anchors that lead into it."""

    def __init__(self, notes: list[Note]) -> None:
        self._prefixes = {note: f"n{number}-" for number, note in enumerate(notes, 1)}
        self._spans: dict[Note, list[tuple[int, int]]] = {note: [] for note in notes}

    def of(self, evidence: Evidence) -> _Quote:
        note, begin, end = evidence
        self._spans[note].append((begin, end))
        text, (first, last) = note.record["text"], note.sentence(begin, end)
        before, after = text[first:begin], text[end:last]
        return _Quote(
            before if len(before) <= _QUOTED else "…" + before[-_QUOTED:].partition(" ")[2],
            text[begin:end],
            after if len(after) <= _QUOTED else after[:_QUOTED].rpartition(" ")[0] + "…",
            note.date or note.record["note_id"],
            anchor(begin, end, self._prefixes[note]),
        )

    def notes(self) -> Iterator[tuple[Note, Markup]]:
        for note, prefix in self._prefixes.items():
            yield note, render_note(note.record, evidence=self._spans[note], prefix=prefix)


def patient_page(patient: Patient, index: str) -> str:
    quotes = _Quotes(patient.notes)
    dates = [note.date for note in patient.notes if note.date]
    return render(
        __package__,
        "patient.html",
        patient_id=patient.patient_id,
        index=index,
        count=counted(len(patient.notes), "note"),
        period=sorted({*dates[:1], *dates[-1:]}),
        tumours=[_tumour(row, quotes) for row in patient.tumours],
        guessed=GUESSED,
        timeline=sorted(_timeline(patient, quotes), key=lambda entry: entry.when.date if entry.when else "~"),
        notes=quotes.notes(),
    )


def tumour_title(row: Row) -> str:
    place = " ".join(filter(None, (row.text("laterality"), row.text("site")))).capitalize() or "Site not stated"
    return ": ".join(filter(None, (place, row.text("histology"))))


def _label(column: str) -> str:
    return _LABELS.get(column) or column.replace("_", " ").capitalize()


def _tumour(row: Row, quotes: _Quotes) -> _Tumour:
    disputed = {conflict.column for conflict in row.conflicts} | set(row.guessed)

    def fact(column: str, value: object, evidence: list[Evidence]) -> _Fact:
        unit = "" if isinstance(value, str) else _UNITS.get(column, "")
        quoted = list(map(quotes.of, evidence[:_QUOTES_PER_CELL]))
        return _Fact(_label(column), f"{value}{unit}", column in disputed, quoted)

    return _Tumour(
        tumour_title(row),
        [fact(column, *row.cells[column]) for column in COLUMNS if column in row.cells and column not in _IN_TIMELINE],
        [fact(column, *other) for column, other in row.conflicts],
        list(map(_label, row.guessed)),
    )


def _timeline(patient: Patient, quotes: _Quotes) -> Iterator[_Entry]:
    for row in patient.tumours:
        if row.cells:
            evidence = row.first.evidence if row.first else next(iter(row.cells.values())).evidence[0]
            yield _Entry("diagnosis", tumour_title(row), row.first, quotes.of(evidence))
    for name, when, backing in patient.treatments:
        yield _Entry("treatment", name[0].upper() + name[1:], when, quotes.of(backing[0]))
    for name, event in (("Recurrence", patient.recurrence), ("Distant metastasis", patient.distant_metastasis)):
        if event:
            title = f"{name}: {', '.join(event.sites)}" if event.sites else name
            yield _Entry("spread", title, event.when, quotes.of(event.evidence[0]))
