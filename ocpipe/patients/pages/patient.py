"""A patient's page: tumours, course and timeline, and the notes that every value links into."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from markupsafe import Markup, escape

from ocpipe.patients.chart import ChartNote, Evidence
from ocpipe.patients.model import Cell, Patient, Row, Therapy, TimelineEntry, Tumour
from ocpipe.patients.tables import GUESSED, TABLES
from ocpipe.pipeline.errors import counted
from ocpipe.pipeline.formats.pages.page import render
from ocpipe.typesystem.value_kinds import BUILT_IN_KINDS

_KINDS = {kind.column: kind for kind in BUILT_IN_KINDS.values() if kind.column}
_AS_WRITTEN = ("pT", "pN", "pM", "cT", "cN", "cM")
_NOT_SHOWN = ("notes", "first_note_date", "last_note_date", "tumors", "treatments", "notes_missing", "error")
_FLAGS = ("recurrence", "distant_metastasis", "progression", "treatment_change", "never_disease_free", "death")
_HUES = {"diagnosis": "diagnosis", "surgery": "treatment", "radiation": "treatment", "drug": "treatment"}
_HUES |= dict.fromkeys(("recurrence", "metastasis", "progression"), "spread")
_QUOTED = 70
_QUOTES_PER_CELL = 3


class _Quote(NamedTuple):
    """Evidence in its sentence. `source` names its note, and `anchor` leads there."""

    before: str
    words: str
    after: str
    source: str
    anchor: str


class _Fact(NamedTuple):
    label: str
    value: str
    disputed: bool
    quotes: list[_Quote]


class _Card(NamedTuple):
    title: str
    facts: list[_Fact]
    conflicts: list[_Fact]
    guessed: list[str]


class _Quotes:
    """Remembers what is quoted, so that the page can mark it in the notes."""

    def __init__(self) -> None:
        self._spans: defaultdict[ChartNote, dict[str, None]] = defaultdict(dict)

    def of(self, evidence: list[Evidence], most: int = _QUOTES_PER_CELL) -> list[_Quote]:
        return [self._quote(each) for each in evidence[:most]]

    def spans(self, note: ChartNote) -> str:
        return " ".join(self._spans[note])

    def _quote(self, evidence: Evidence) -> _Quote:
        note, begin, end = evidence
        self._spans[note][f"{begin}-{end}"] = None
        text, (first, last) = note.record["text"], evidence.sentence_span
        before, after = text[first:begin], text[end:last]
        return _Quote(
            before if len(before) <= _QUOTED else "…" + before[-_QUOTED:].partition(" ")[2],
            text[begin:end],
            after if len(after) <= _QUOTED else after[:_QUOTED].rpartition(" ")[0] + "…",
            note.iso_date or note.note_id,
            f"n{note.number}-at-{begin}-{end}",
        )


def patient_page(patient: Patient, index: str) -> str:
    quotes = _Quotes()
    dates = [note.iso_date for note in patient.notes if note.iso_date]
    cards = [_card(tumour_title(tumour), tumour, TABLES["tumors"], quotes) for tumour in patient.tumours]
    return render(
        __package__,
        "patient.html",
        patient=patient,
        index=index,
        count=counted(len(patient.notes), "note"),
        period=sorted({*dates[:1], *dates[-1:]}),
        tumours=cards,
        course=_card("Course", patient, TABLES["patients"], quotes),
        guessed=GUESSED,
        therapies=[(each, _therapy_title(each), quotes.of(each.evidence, 1)) for each in patient.therapies],
        timeline=[
            (entry, _HUES.get(entry.type, "frame"), _entry_title(entry), quotes.of(entry.evidence, 1))
            for entry in patient.timeline
        ],
        notes=[(note, quotes.spans(note), _note_text(note)) for note in patient.notes],
    )


def tumour_title(tumour: Tumour) -> str:
    side, site, histology = (str(tumour.value(column) or "") for column in ("laterality", "site", "histology"))
    return ": ".join(filter(None, (f"{side} {site}".strip().capitalize() or "Site not stated", histology)))


def _therapy_title(therapy: Therapy) -> str:
    return " + ".join(therapy.drugs) or therapy.regimen or "not named"


def _entry_title(entry: TimelineEntry) -> str:
    return ": ".join(filter(None, (_label(entry.type), entry.detail)))


def _label(column: str) -> str:
    label = _KINDS[column].label if column in _KINDS else column.replace("_", " ")
    return label if column in _AS_WRITTEN else label[0].upper() + label[1:]


def _shown(row: Row, column: str, cell: Cell) -> str:
    if column in (*_FLAGS, "too_little_follow_up"):
        return "yes" if cell.value else "no"
    unit = _KINDS[column].unit if column in _KINDS and not isinstance(cell.value, str) else ""
    bound = "by " if row.value(f"{column}_is_bound") else ""
    return f"{bound}{cell.value}{'' if unit in ('', '%') else ' '}{unit}"


def _card(title: str, row: Row, columns: tuple[str, ...], quotes: _Quotes) -> _Card:
    def fact(column: str, cell: Cell) -> _Fact:
        disputed = bool(cell.conflicts or cell.guessed)
        return _Fact(_label(column), _shown(row, column, cell), disputed, quotes.of(cell.evidence))

    cells = list(_cells_shown(row, columns))
    return _Card(
        title,
        [fact(column, cell) for column, cell in cells],
        [fact(column, other) for column, cell in cells for other in cell.conflicts],
        [_label(column) for column, cell in cells if cell.guessed],
    )


def _cells_shown(row: Row, columns: tuple[str, ...]) -> Iterator[tuple[str, Cell]]:
    for column in dict.fromkeys((*columns, *row.cells)):
        if column in row.cells and column not in _NOT_SHOWN and not column.endswith("_is_bound"):
            yield column, row.cells[column]


def _note_text(note: ChartNote) -> Markup:
    """Browsers drop a NUL and a bare carriage return, which would move every offset after it."""
    return Markup(str(escape(note.record["text"])).replace("\r", "&#13;").replace("\0", " "))
