"""A patient's page: tumours, timeline, and the notes that every value links into."""

from collections.abc import Iterator
from functools import cache
from html import escape
from importlib.resources import files

from ocpipe.patients.columns import COLUMNS
from ocpipe.patients.columns.row import Row
from ocpipe.patients.dating import When
from ocpipe.patients.note import Evidence, Note
from ocpipe.patients.patient import Patient
from ocpipe.patients.tables import GUESSED
from ocpipe.pipeline.formats.pages import page
from ocpipe.pipeline.formats.pages.note import anchor, render_note

_LABELS = {
    "size_mm": "Size",
    "er": "ER",
    "pr": "PR",
    "her2": "HER2",
    "ki67": "Ki-67",
    "pd_l1": "PD-L1",
    "msi": "MSI",
    "mmr": "MMR",
    **{name: name for name in ("pT", "pN", "pM", "cT", "cN", "cM")},
    "laterality": "Side",
}
_UNITS = {"size_mm": " mm", "ki67": "%"}
_QUOTED = 70
_QUOTES_PER_CELL = 3


@cache
def asset(name: str) -> str:
    return files(__package__).joinpath(name).read_text(encoding="utf-8")


def tumour_title(row: Row) -> str:
    side, site, histology = (
        row.cells[name].value if name in row.cells else "" for name in ("laterality", "site", "histology")
    )
    place = f"{side} {site}".strip().capitalize() or "Site not stated"
    return f"{place}: {histology}" if histology else place


def patient_page(patient: Patient, index: str) -> str:
    links = _Links(patient.notes)
    tumours = "".join(_tumour(row, links) for row in patient.tumours)
    nothing = '<div class="card muted">No affirmed cancer diagnosis was found in these notes.</div>'
    timeline = "".join(html for _, html in sorted(_timeline(patient, links), key=lambda entry: entry[0]))
    dates = [note.date for note in patient.notes if note.date]
    period = f", {dates[0]}" + (f" to {dates[-1]}" if dates[-1] != dates[0] else "") if dates else ""
    body = (
        f'<nav><a href="{index}">← All patients</a></nav><h1>{escape(patient.patient_id)}</h1>'
        f'<p class="facts muted">{len(patient.notes)} note{"s" * (len(patient.notes) > 1)}{period}. '
        f"Click a value to see it in its note.</p>"
        f'<div class="overview"><div>{tumours or nothing}</div>'
        f'<section class="card"><h2>Timeline</h2><ol class="timeline">{timeline}</ol></section></div>'
        f'<h2>Notes</h2>{"".join(map(links.source, patient.notes))}<a class="back" href="#">↑ Summary</a>'
    )
    return page.render_page(patient.patient_id, body, style=asset("summary.css"), script=page.asset("note.js"))


class _Links:
    """Links into the notes, which are rendered last, when it is known what points at them."""

    def __init__(self, notes: list[Note]) -> None:
        self._prefixes = {note: f"n{number}-" for number, note in enumerate(notes, 1)}
        self._targets: dict[Note, list[tuple[int, int]]] = {note: [] for note in notes}

    def to(self, evidence: Evidence, words: object) -> str:
        note, begin, end = evidence
        self._targets[note].append((begin, end))
        hint = escape(" ".join("".join(_around(evidence)).split()))
        return f'<a href="#{anchor(begin, end, self._prefixes[note])}" title="{hint}">{escape(str(words))}</a>'

    def source(self, note: Note) -> str:
        kind = note.record["note_type"] or ("pathology" if note.is_report else "")
        return (
            f'<details class="card source"><summary><b>{escape(note.date or "undated")}</b>'
            f"<span>{escape(note.record['note_id'])}</span>"
            f'<span class="muted">{escape(kind)}</span></summary>'
            f"{render_note(note.record, evidence=self._targets[note], prefix=self._prefixes[note])}</details>\n"
        )


def _around(evidence: Evidence) -> tuple[str, str, str]:
    note, begin, end = evidence
    text, (first, last) = note.record["text"], note.sentence(begin, end)
    before = text[first:begin] if begin - first <= _QUOTED else "…" + text[begin - _QUOTED : begin].partition(" ")[2]
    after = text[end:last] if last - end <= _QUOTED else text[end : end + _QUOTED].rpartition(" ")[0] + "…"
    return before, text[begin:end], after


def _quote(evidence: Evidence) -> str:
    return "<q>{}<mark>{}</mark>{}</q>".format(*map(escape, _around(evidence)))


def _label(column: str) -> str:
    return _LABELS.get(column) or column.replace("_", " ").capitalize()


def _shown(column: str, value: object) -> str:
    return f"{value}{'' if isinstance(value, str) else _UNITS.get(column, '')}"


def _source(evidence: Evidence) -> str:
    return str(evidence.note.date or evidence.note.record["note_id"])


def _tumour(row: Row, links: _Links) -> str:
    disputed = {conflict.column for conflict in row.conflicts} | set(row.guessed)
    facts, quotes = [], []
    for column in filter(row.cells.__contains__, COLUMNS):
        value, evidence = row.cells[column]
        classes = "long " * (len(str(value)) > 16) + "disputed" * (column in disputed)
        facts.append(
            f'<div class="{classes}"><dt>{_label(column)}</dt>'
            f"<dd>{links.to(evidence[0], _shown(column, value))}</dd></div>"
        )
        cited = "".join(
            f"<div>{links.to(each, _source(each))} {_quote(each)}</div>" for each in evidence[:_QUOTES_PER_CELL]
        )
        quotes.append(f"<tr><td>{_label(column)}</td><td>{cited}</td></tr>")
    doubts = [
        f"<li><b>{_label(column)}:</b> also given as {links.to(other.evidence[0], _shown(column, other.value))}"
        f' <span class="muted">({escape(_source(other.evidence[0]))})</span></li>'
        for column, other in row.conflicts
    ]
    if row.guessed:
        doubts.append(f"<li><b>{', '.join(map(_label, row.guessed))}:</b> {GUESSED}</li>")
    listed = f'<ul class="doubts">{"".join(doubts)}</ul>' if doubts else ""
    return (
        f'<section class="card primary"><h2>{escape(tumour_title(row))}</h2><dl>{"".join(facts)}</dl>{listed}'
        f"<details><summary>Evidence</summary><table>{''.join(quotes)}</table></details></section>"
    )


def _timeline(patient: Patient, links: _Links) -> Iterator[tuple[str, str]]:
    def entry(kind: str, words: str, when: When | None, evidence: Evidence, quoted: bool = True) -> tuple[str, str]:
        day = "undated" if when is None else when.date if when.stated else f"by {when.date}"
        html = (
            f'<li class="{kind}"><time>{escape(day)}</time>{links.to(evidence, words)}{_quote(evidence) * quoted}</li>'
        )
        return when.date if when else "~", html

    for row in patient.tumours:
        if row.cells:
            yield entry(
                "diagnosis",
                tumour_title(row),
                row.first,
                row.first.evidence if row.first else next(iter(row.cells.values())).evidence[0],
            )
    for treatment in patient.treatments:
        yield entry(
            "treatment",
            treatment.name[0].upper() + treatment.name[1:],
            treatment.when,
            treatment.evidence[0],
            quoted=False,
        )
    for name, event in (("Recurrence", patient.recurrence), ("Distant metastasis", patient.distant_metastasis)):
        if event:
            yield entry(
                "spread", f"{name}: {', '.join(event.sites)}" if event.sites else name, event.when, event.evidence[0]
            )
