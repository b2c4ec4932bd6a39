"""Tells a new cancer in an organ from the return of the one that was there before."""

from bisect import bisect_left
from itertools import groupby

from ocpipe.patients.dating import is_a_year_after, stated_date
from ocpipe.patients.histology import is_in_situ, lineage
from ocpipe.patients.location import CALLED_PRIMARY
from ocpipe.patients.sources import Rank
from ocpipe.patients.statement import Statement
from ocpipe.patients.tumour import Tumour


def by_episode(tumour: Tumour) -> list[Tumour]:
    """A report more than a year after the first founds a further tumour if it shows that it is not the same one."""
    finals = [s for s in tumour.founders if s.rank == Rank.FINAL and s.note.date and not s.metastatic]
    late = [statement for statement in finals if is_a_year_after(statement.note.date, finals[0].note.date)]
    if not late:
        return [tumour]
    old = _tumour(tumour, finals[: -len(late)])
    called_new = _first_said_on([s for s in tumour.founders if CALLED_PRIMARY.search(s.evidence.wording)])
    called_recurrent = _first_said_on([statement for statement in tumour.founders if statement.recurrent])
    for day, found in groupby(late, key=lambda statement: statement.note.date or ""):
        new = _tumour(tumour, list(found))
        if _follows(day, called_new) or (_differs(old, new) and not _follows(day, called_recurrent)):
            founders: dict[bool, list[Statement]] = {False: [], True: []}
            for statement in tumour.founders:
                founders[_is_of_new(statement, old, new, day)].append(statement)
            later = by_episode(Tumour(new.site, tumour.side, founders[True]))
            return [Tumour(old.site, tumour.side, founders[False]), *later]
    return [tumour]


def _first_said_on(statements: list[Statement]) -> list[str]:
    """The dates of their notes, in order. Text that was copied forward counts at its first date."""
    dates = {s.evidence.wording: s.note.date for s in reversed(statements) if not s.evidence.is_past}
    return sorted(filter(None, dates.values()))


def _follows(day: str, dates: list[str]) -> bool:
    """Whether one of the dates is in the year from that day."""
    index = bisect_left(dates, day)
    return index < len(dates) and not is_a_year_after(dates[index], day)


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
