"""Gives each diagnosis, also one that names no organ, to the tumour that it most likely speaks of."""

from ocpipe.patients.dating import stated_date
from ocpipe.patients.histology import lineage
from ocpipe.patients.location import CALLED_PRIMARY
from ocpipe.patients.note import Note
from ocpipe.patients.sources import Rank
from ocpipe.patients.statement import Statement
from ocpipe.patients.tumour import Tumour


def give_homes(statements: list[Statement], tumours: list[Tumour]) -> None:
    """Fills in each tumour's `statements`."""
    founded = {statement: tumour for tumour in reversed(tumours) for statement in tumour.founders}
    last: tuple[Note, Tumour] | None = None
    for statement in statements:
        note = statement.note
        home = founded.get(statement)
        if home is None or statement.side == "bilateral":
            home = _likeliest(statement, tumours, last[1] if last and last[0] is note else None)
        elif twin := _slipped_from(statement, home, tumours):
            home = twin
        if home:
            home.statements.append(statement)
            last = note, home
    for tumour in tumours:
        tumour.statements = tumour.statements or tumour.founders


def _slipped_from(statement: Statement, home: Tumour, tumours: list[Tumour]) -> Tumour | None:
    """The other side's tumour, if the statement has that one's histology or date, and not its own side's."""
    twin = next((t for t in tumours if t is not home and t.site is home.site and t.side and t.side != home.side), None)
    if twin is None or statement.rank >= Rank.PATHOLOGY:
        return None
    if not home.fits(statement.histology) and twin.fits(statement.histology):
        return twin
    if not home.report_dates or not (date := stated_date(statement.evidence)):
        return None
    own, other = (any(day.startswith(date.date) for day in tumour.report_dates) for tumour in (home, twin))
    return twin if other and not own else None


def _likeliest(statement: Statement, tumours: list[Tumour], previous: Tumour | None) -> Tumour | None:
    if len(tumours) == 1 and not statement.named:
        return tumours[0]
    date = stated_date(statement.evidence)
    is_called_new = CALLED_PRIMARY.search(statement.evidence.wording)

    def likeness(tumour: Tumour) -> tuple[object, ...]:
        known = tumour.first_mentioned <= (statement.note.date or "~")
        kin = lineage(statement.histology) in (None, *tumour.lineages)
        return (
            tumour.lies_in(statement.site),
            kin,
            tumour.fits(statement.histology),
            known,
            bool(date and any(day[:4] == date.date[:4] for day in tumour.report_dates)),
            bool(statement.side and statement.side == tumour.side),
            tumour.first_mentioned if is_called_new else "",
            tumour is previous,
        )

    best = max(tumours, key=likeness, default=None)
    foreign = best and statement.site and statement.named and not best.lies_in(statement.site)
    return None if foreign else best
