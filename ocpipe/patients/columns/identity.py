"""The columns that say which tumour it is: site, side, histology and first date."""

from ocpipe.patients.columns.row import Cell, Row, first_said
from ocpipe.patients.dating import When, diagnosed, earliest
from ocpipe.patients.evidence import Evidence
from ocpipe.patients.histology import UNINFORMATIVE, agree, is_in_situ
from ocpipe.patients.ownership import Reading
from ocpipe.patients.sources import Rank
from ocpipe.patients.statement import Statement
from ocpipe.patients.tumour import Tumour

_WORDS_THAT_SUFFICE = 3


def fill_identity(row: Row, tumour: Tumour) -> None:
    if site := tumour.site:
        places = [
            each
            for s in tumour.statements
            if s.site is site
            for each in _said(site.name, s.site_evidence or s.evidence)
        ]
        row.choose("site", first_said(places) or [_reading(site.name, tumour.statements[0].evidence)])
        if site.sides:
            row.choose("laterality", _sides(tumour), lambda reading: (reading.value == tumour.side,))
    row.choose("histology", _histologies(tumour), _detail, agree)
    best_first = sorted(tumour.statements, key=lambda statement: statement.rank, reverse=True)
    row.first = earliest([diagnosed(statement.evidence) for statement in best_first])
    if row.first:
        row.cells["first_date"] = Cell(row.first.date, [row.first.evidence])
        row.cells["first_date_basis"] = Cell(_basis(row.first), [row.first.evidence])


def _basis(first: When) -> str:
    """The date of a note that tells of an old cancer must not pass for that of its diagnosis."""
    return "stated" if first.stated else "report" if first.evidence.rank >= Rank.GROSS else "no later than"


def _reading(value: str, evidence: Evidence, ceiling: Rank = Rank.FINAL) -> Reading:
    return Reading("", value, None, evidence, min(evidence.rank, ceiling))


def _said(value: str, evidence: Evidence) -> list[Reading]:
    """Where an amendment corrects the words, it is the evidence, and they are a conflict."""
    if correction := evidence.note.corrections.get(evidence.begin):
        return [
            _reading(value, Evidence(correction.note, correction.begin, correction.end)),
            _reading(correction.was, evidence, Rank.PROVISIONAL),
        ]
    return [_reading(value, evidence)]


def _sides(tumour: Tumour) -> list[Reading]:
    own = [statement for statement in tumour.statements if tumour.lies_in(statement.site)]
    sides = first_said([each for s in own if s.side and s.side_evidence for each in _said(s.side, s.side_evidence)])
    if tumour.side:
        # Each of a bilateral pair has one side, and the other side is a slip.
        sides = [side._replace(value=tumour.side) if side.value == "bilateral" else side for side in sides]
        return [side if side.value == tumour.side else side._replace(rank=Rank.PROVISIONAL) for side in sides]
    if {side.value for side in sides if side.rank == Rank.FINAL} >= {"left", "right"}:
        return [side._replace(value="bilateral") for side in sides]
    return sides


def _histologies(tumour: Tumour) -> list[Reading]:
    """An invasive histology wins over the in-situ one beside it, and any over a bare "carcinoma"."""
    named = []
    for statement in tumour.statements:
        if statement.histology:
            elsewhere = statement.metastatic or (statement.site and not tumour.lies_in(statement.site))
            ceiling = Rank.HISTORY if elsewhere else Rank.ADDENDUM if _is_amended(statement) else Rank.FINAL
            named.append(_reading(statement.histology, statement.evidence, ceiling))
    revised = [reading for reading in named if reading.rank == Rank.ADDENDUM and _is_new_diagnosis(reading.evidence)]
    if revised and all(is_in_situ(str(reading.value)) for reading in revised):
        return named
    in_situ = [reading for reading in named if is_in_situ(str(reading.value))]
    invasive = [reading for reading in named if not is_in_situ(str(reading.value))]
    credible = min(Rank.CLINIC, max((reading.rank for reading in named), default=Rank.CLINIC))
    invades = any(reading.value != "carcinoma" and reading.rank >= credible for reading in invasive)
    named = invasive if invades or not in_situ else in_situ
    return first_said([reading for reading in named if reading.value not in UNINFORMATIVE] or named)


def _is_amended(statement: Statement) -> bool:
    """Most addenda only name the tumour on which a test was run."""
    said = any(word in statement.evidence.wording for word in ("revis", "amend", "correct", "reclassif", "changed"))
    return said or _is_new_diagnosis(statement.evidence)


def _is_new_diagnosis(evidence: Evidence) -> bool:
    return any(begin <= evidence.begin < end for begin, end in evidence.note.new_diagnoses)


def _detail(reading: Reading) -> tuple[int]:
    if reading.value == "non-small cell carcinoma":
        return (0,)  # Its three words say less than "adenocarcinoma".
    return (min(_WORDS_THAT_SUFFICE, len(str(reading.value).split())),)
