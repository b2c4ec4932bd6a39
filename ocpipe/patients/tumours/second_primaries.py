"""Tells two cancers of one organ apart: by their sides, their types, or as a new cancer beside a recurrence."""

from itertools import groupby

from ocpipe.patients.tumours.primary import Primary
from ocpipe.patients.tumours.sources import is_a_year_after
from ocpipe.patients.tumours.statements import Statement, distinct, support
from ocpipe.pipeline.partial_date import PartialDate
from ocpipe.typesystem import own

_REPEATED = 2


def split(group: Primary) -> list[Primary]:
    """The tumours in a group of diagnoses of one region and lineage, the main one first."""
    episodes = (episode for sided in _by_side(group) for episode in _by_episode(sided))
    return [primary for episode in episodes for primary in _by_histology(episode)]


def _by_histology(primary: Primary) -> list[Primary]:
    """Two carcinomas of one organ are two tumours if their types differ, and one is called a further primary."""
    if primary.lineage != "carcinoma" or not any(each.status == own.NEW_PRIMARY for each in primary.basis):
        return [primary]
    typed = [each for each in primary.basis if each.histology and each.event and not each.histology.is_untyped]
    main = max(typed, key=lambda statement: statement.weight).histology if typed else None
    other = [
        each for each in typed if each.histology and not each.histology.agrees_with(main) and not each.is_secondary
    ]
    if len(distinct(other)) < _REPEATED:
        return [primary]
    second = set(other)
    return [Primary([each for each in primary.basis if each not in second], primary.side), Primary(other, primary.side)]


def _by_side(group: Primary) -> list[Primary]:
    if not group.organ or group.organ.sides != "separate":
        return [group]
    since = next((each.written for each in group.basis if each.has_own_side), None)
    # Long before any note gave a cancer a side, the side of its organ in a note is the best there is.
    sided = [each for each in group.basis if each.has_own_side or is_a_year_after(since, each.written)]
    on = {side: [each for each in sided if each.side == side] for side in ("left", "right")}
    major, minor = sorted(on, key=lambda side: support(on[side]), reverse=True)
    both = [each for each in sided if each.side == "bilateral" and each.basis == own.NAMED and not each.is_secondary]
    if both or (on[minor] and _is_second_tumour(on[minor], on[major])):
        return [Primary(on[side] or both, side) for side in (major, minor)]
    group.side = major if on[major] else None
    return [group]


def _is_second_tumour(minor: list[Statement], major: list[Statement]) -> bool:
    """False where the less supported side is likely a slip, which is then shown as a conflict."""
    if any(statement.is_final for statement in minor):
        return True
    first = Primary(major)
    years = {date.year for each in major for date in (each.date, each.written) if date}
    sentences = {each.evidence.wording for each in major}
    serious = [
        each for each in minor if not each.is_secondary and (each.basis == own.NAMED or not first.fits(each.histology))
    ]
    # One slip in a long chart is no tumour, so a side must be repeated, or be the first or the last that is told.
    is_amid = major[0].evidence.position < minor[0].evidence.position < major[-1].evidence.position
    is_kept_up = len(distinct(serious)) >= _REPEATED or not is_amid
    for each in serious:
        is_apart = is_a_year_after(each.written, major[0].written) or is_a_year_after(major[0].written, each.written)
        if (each.date and each.date.year not in years) or (is_apart and is_kept_up):
            return True
        if each.status == own.NEW_PRIMARY or each.evidence.wording in sentences or not first.fits(each.histology):
            return True
    was_corrected = any(each.side != each.finding["side"] for each in major)
    return not was_corrected and 2 * support(serious) > support(major)


def _by_episode(primary: Primary) -> list[Primary]:
    """A report more than a year after the first makes a further tumour if it shows that it is not the same one."""
    finals = [each for each in primary.basis if each.is_final and each.written]
    late = [each for each in finals if is_a_year_after(each.written, finals[0].written)]
    if not late:
        return [primary]
    old = Primary(finals[: -len(late)], finals[0].side)
    for day, found in groupby(late, key=lambda statement: statement.written):
        statements = list(found)
        new = Primary(statements, statements[0].side)
        is_another = _differs(old, new) and not _is_called(own.RECURRENT, primary, day)
        if is_another or _is_called(own.NEW_PRIMARY, primary, day):
            later = [each for each in primary.basis if _is_of_new(each, old, new)]
            earlier = [each for each in primary.basis if not _is_of_new(each, old, new)]
            return [Primary(earlier, primary.side), *_by_episode(Primary(later, primary.side))]
    return [primary]


def _is_called(status: str, primary: Primary, day: PartialDate | None) -> bool:
    """Whether a note first calls it so in the year from that day."""
    dates = (
        each.written for each in distinct(primary.basis) if each.status == status and not each.finding["historical"]
    )
    return any(date and day and date >= day and not is_a_year_after(date, day) for date in dates)


def _differs(old: Primary, new: Primary) -> bool:
    """Whether organ, side or histology differ. A glioma, a lymphoma or a prostate cancer may change its histology."""
    if old.organ != new.organ or {old.side, new.side} == {"left", "right"}:
        return bool(old.organ and (old.organ.sides != "joint" or old.organ.name == "skin"))
    if not (old.organ and old.organ.sides == "separate" and old.histologies and new.histologies):
        return False
    now_invades = all(each.in_situ for each in old.histologies) and not any(each.in_situ for each in new.histologies)
    return now_invades or (new.lineage == "carcinoma" and not any(map(old.fits, new.histologies)))


def _is_of_new(statement: Statement, old: Primary, new: Primary) -> bool:
    report = new.basis[0].source.note
    if statement in new.basis or statement in old.basis or statement.source.note.number < report.number:
        return statement in new.basis
    if statement.date:
        return not is_a_year_after(report.date, statement.date)

    def likeness(primary: Primary) -> tuple[bool, ...]:
        return statement.organ == primary.organ, statement.side == primary.side, primary.fits(statement.histology)

    if likeness(old) != likeness(new):
        return likeness(new) > likeness(old)
    return not (statement.source.note is report and statement.finding["historical"])
