"""Tells a new cancer in an organ from the return of the one that was there before."""

from ocpipe.patients.dating import is_a_year_after, stated_date
from ocpipe.patients.histology import is_in_situ, lineage
from ocpipe.patients.location import CALLED_PRIMARY
from ocpipe.patients.sources import Rank
from ocpipe.patients.statement import Statement
from ocpipe.patients.tumour import Tumour


def by_episode(tumour: Tumour) -> list[Tumour]:
    """A report more than a year after the first founds a further tumour if it shows that it is not the same one."""
    finals = [s for s in tumour.founders if s.rank == Rank.FINAL and s.note.date and not s.metastatic]
    for day in sorted({statement.note.date or "" for statement in finals}):
        if not is_a_year_after(day, finals[0].note.date):
            continue
        old = _tumour(tumour, [statement for statement in finals if (statement.note.date or "") < day])
        new = _tumour(tumour, [statement for statement in finals if statement.note.date == day])
        since = [s for s in tumour.founders if (s.note.date or "") >= day and not s.evidence.is_past]
        is_called_new = any(CALLED_PRIMARY.search(statement.evidence.wording) for statement in since)
        if is_called_new or (_differs(old, new) and not any(statement.recurrent for statement in since)):
            later = {statement for statement in tumour.founders if _is_of_new(statement, old, new, day)}
            earlier = [statement for statement in tumour.founders if statement not in later]
            return [
                Tumour(old.site, tumour.side, earlier),
                *by_episode(Tumour(new.site, tumour.side, [s for s in tumour.founders if s in later])),
            ]
    return [tumour]


def _tumour(whole: Tumour, founders: list[Statement]) -> Tumour:
    return Tumour(founders[0].site, founders[0].side or whole.side, founders)


def _differs(old: Tumour, new: Tumour) -> bool:
    """In the organ, the side, or the histology. A glioma, a lymphoma or a prostate cancer may change its histology."""
    if old.site is not new.site or {old.side, new.side} == {"left", "right"}:
        return bool(old.site and old.site.sides != "joint")
    if not (old.site and old.site.sides == "separate" and old.histologies and new.histologies):
        return False
    now_invades = all(map(is_in_situ, old.histologies)) and not any(map(is_in_situ, new.histologies))
    return now_invades or all(lineage(name) == "carcinoma" and not old.fits(name) for name in new.histologies)


def _is_of_new(statement: Statement, old: Tumour, new: Tumour, day: str) -> bool:
    written = statement.note.date or ""
    if statement in new.founders or written < day:
        return written >= day
    if date := stated_date(statement.evidence):
        return not is_a_year_after(day, date.date)

    def likeness(tumour: Tumour) -> tuple[bool, ...]:
        return statement.site is tumour.site, statement.side == tumour.side, tumour.fits(statement.histology)

    if likeness(old) != likeness(new):
        return likeness(new) > likeness(old)
    return not (written == day and statement.evidence.is_past)
