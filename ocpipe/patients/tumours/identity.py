"""Makes a tumour's row with the cells that say which tumour it is: its site, its side and its first date."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from ocpipe.patients.chart import Evidence
from ocpipe.patients.model import Cell, Tumour, When
from ocpipe.patients.reading import Diagnosis, Rank
from ocpipe.patients.tumours.primary import Primary
from ocpipe.patients.tumours.statements import TREATMENTS, Statement, distinct
from ocpipe.pipeline.partial_date import PartialDate
from ocpipe.typesystem import own
from ocpipe.typesystem.frame_kinds import FACT

# The values of `first_date_basis`.
_STATED, _REPORT, _BOUND = "stated", "report", "no later than"


class _Said(NamedTuple):
    """A site or a side that a statement gives, with the weight of its vote."""

    value: str
    evidence: Evidence
    rank: Rank
    weight: float


def tumour_of(primary: Primary) -> Tumour:
    tumour = Tumour(confidence=primary.confidence, readings=primary.readings, not_counted=primary.not_counted)
    tumour.diagnoses = [_diagnosis(statement, primary) for statement in primary.statements]
    placed = distinct(each for each in primary.statements if primary.lies_in(each.organ)) or primary.basis
    if organ := primary.organ:
        sites = [said for each in placed if each.organ == organ for said in _said(each, own.SITE)]
        tumour.organ = organ
        tumour.cells["site"] = _cell(organ.name, sites)
        if organ.sides and (side := _side(primary, placed)):
            tumour.cells["laterality"] = side
    if first := _first_date(primary):
        when, basis = first
        tumour.cells["first_date"] = when.cell
        tumour.cells["first_date_basis"] = Cell(basis, when.cell.evidence)
    return tumour


def _diagnosis(statement: Statement, primary: Primary) -> Diagnosis:
    source, offset = statement.source, statement.evidence.begin
    part, is_own = source.part(offset), statement.organ == primary.organ
    found_in = source.site(part) if part else statement.site if statement.basis == own.FOUND else None
    return Diagnosis(
        statement.evidence,
        statement.rank,
        found_in.organ.name if found_in else None,
        statement.site if is_own else None,
        statement.words(own.SITE) if is_own else None,
        statement.histology,
        is_secondary=statement.is_secondary or (statement.basis == own.FOUND and not primary.lies_in(statement.organ)),
        is_revised=any(begin <= offset < end for begin, end in source.new_diagnoses),
        from_resection=source.is_resection(offset),
    )


def _said(statement: Statement, kind: str) -> Iterator[_Said]:
    """Where an amendment corrects the statement's words, it is the evidence, and they are a conflict."""
    source, finding = statement.source, statement.finding
    written = source.meanings.of_code(finding["site"]).site
    was = finding["side"] if kind == own.SIDE else written.organ.name if written else None
    value = statement.side if kind == own.SIDE else statement.organ.name if statement.organ else None
    rank = min(statement.rank, Rank.FINAL)
    if value and (correction := source.correction(kind, was, finding["begin"])):
        yield _Said(value, correction.evidence, rank, statement.weight)
        yield _Said(correction.was, statement.words(kind), Rank.PROVISIONAL, 0.0)
    elif value:
        yield _Said(value, statement.words(kind), rank, statement.weight)


def _cell(value: str, said: list[_Said]) -> Cell:
    evidence: defaultdict[str, list[Evidence]] = defaultdict(list)
    for each in sorted(said, key=lambda each: (each.rank, each.weight), reverse=True):
        evidence[each.value].append(each.evidence)
    return Cell(value, evidence.pop(value, []), [Cell(*other) for other in evidence.items()])


def _side(primary: Primary, placed: list[Statement]) -> Cell | None:
    """A side that is only said of the organ counts where none is said of the cancer."""
    sided = [each for each in placed if each.has_own_side] or [each for each in placed if each.side]
    said = [side for each in sided for side in _said(each, own.SIDE)]
    is_one_of_pair = primary.organ is not None and primary.organ.sides == "separate"
    if primary.side:
        return _cell(
            primary.side, [each._replace(value=primary.side) if each.value == "bilateral" else each for each in said]
        )
    if not is_one_of_pair and {each.value for each in said if each.rank == Rank.FINAL} >= {"left", "right"}:
        return _cell("bilateral", [each._replace(value="bilateral") for each in said])
    votes: defaultdict[str, float] = defaultdict(float)
    for each in said:
        if not (is_one_of_pair and each.value == "bilateral"):
            votes[each.value] += each.weight
    return _cell(max(votes, key=votes.__getitem__), said) if votes else None


def _first_date(primary: Primary) -> tuple[When, str] | None:
    """The earliest date and its basis. A month or a year that is stated wins over a note that was written in it."""
    best_first = sorted(primary.statements, key=lambda statement: statement.rank, reverse=True)
    dates = [date for statement in best_first for date in _dates(statement)]

    def order(date: tuple[When, str]) -> tuple[object, ...]:
        when, basis = date
        return when.date.last, -when.date.precision, when.is_bound, basis != _STATED

    first = min(dates, key=order, default=None)
    if first is None or not first[0].is_bound:
        return first
    return min(
        (each for each in dates if not each[0].is_bound and each[0].date.overlaps(first[0].date)),
        key=order,
        default=first,
    )


def _dates(statement: Statement) -> Iterator[tuple[When, str]]:
    """The cancer is no later than its note, than its spread, and than a treatment in its sentence."""
    source, note = statement.source, statement.source.note
    if statement.when:
        is_bound = statement.status == own.RECURRENT
        yield statement.when._replace(is_bound=is_bound), _BOUND if is_bound else _STATED
    if note.date:
        is_report = statement.rank >= Rank.GROSS or (source.is_pathology and statement.rank == Rank.PROVISIONAL)
        yield When(note.date, statement.evidence, not is_report), _REPORT if is_report else _BOUND
    events = [each for each in source.events_in(*statement.evidence.sentence_span) if each["modality"] == FACT]
    if sum(event["type"] == "cancer" for event in events) == 1:
        for event in events:
            if event["type"] in TREATMENTS and (treated := PartialDate.parse(event["date"])):
                yield When(treated, note.evidence(event), is_bound=True), _BOUND
