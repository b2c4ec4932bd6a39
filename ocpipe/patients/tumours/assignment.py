"""Gives each diagnosis, also one that names no organ, to the tumour that it most likely speaks of."""

from collections.abc import Sequence

from ocpipe.patients.reading import Rank
from ocpipe.patients.tumours.primary import Primary
from ocpipe.patients.tumours.statements import REASONS, Statement
from ocpipe.typesystem import own
from ocpipe.typesystem.frame_kinds import SUSPECTED

_TOO_LITTLE = "too little supports a primary tumour of its own"


def assign_statements(statements: Sequence[Statement], primaries: Sequence[Primary]) -> None:
    """Fills each primary's `statements`. A statement that fits none is excluded."""
    based = {statement: primary for primary in reversed(primaries) for statement in primary.basis}
    previous: Primary | None = None
    for statement in (statement for statement in statements if not statement.excluded):
        if previous and previous.statements[-1].source is not statement.source:
            previous = None
        primary = based.get(statement)
        if primary is None or statement.side == "bilateral":
            primary = _likeliest(statement, primaries, previous)
        else:
            primary = _meant_instead(statement, primary, primaries) or primary
        if primary:
            primary.statements.append(statement)
            previous = primary
        else:
            statement.excluded = REASONS[SUSPECTED] if statement.is_suspected else _TOO_LITTLE
    for primary in primaries:
        primary.statements = primary.statements or primary.basis


def _meant_instead(statement: Statement, stated: Primary, primaries: Sequence[Primary]) -> Primary | None:
    """The other side's tumour, if a clinician's statement has that one's histology or date and not its own side's."""
    twin = next(
        (each for each in primaries if each.organ == stated.organ and each.side not in (None, stated.side)), None
    )
    if twin is None or statement.rank >= Rank.PATHOLOGY:
        return None
    if not stated.fits(statement.histology) and twin.fits(statement.histology):
        return twin
    if not stated.report_dates or not (date := statement.date):
        return None
    is_own, is_twins = (any(map(date.overlaps, each.report_dates)) for each in (stated, twin))
    return twin if is_twins and not is_own else None


def _likeliest(statement: Statement, primaries: Sequence[Primary], previous: Primary | None) -> Primary | None:
    date = statement.date

    def likeness(primary: Primary) -> tuple[int, ...]:
        return (
            statement.lineage in (None, primary.lineage),
            primary.lies_in(statement.organ),
            primary.fits(statement.histology),
            primary.first_note <= statement.source.note.number,
            bool(date and any(day.year == date.year for day in primary.report_dates)),
            statement.has_own_side and statement.side == primary.side,
            primary.first_note if statement.status == own.NEW_PRIMARY else 0,
            primary is previous,
        )

    best = primaries[0] if len(primaries) == 1 else max(primaries, key=likeness, default=None)
    return best if best and _may_speak_of(statement, best) else None


def _may_speak_of(statement: Statement, primary: Primary) -> bool:
    """False for a mere suspicion, for a stray word of another histology, and for what is called another's cancer."""
    fits = primary.fits(statement.histology)
    if statement.is_suspected or (statement.event is None and not fits):
        return False
    if primary.lies_in(statement.organ):
        return True
    if statement.basis == own.NAMED:
        return bool(statement.histology and primary.histologies and fits)
    return None in (statement.lineage, primary.lineage) or statement.lineage == primary.lineage
