"""The lymph nodes of one pathology report: its own totals, and our sum of its specimens."""

from ocpipe.patients.choosing.counts import Count, add_up, add_up_form, distinct, specimen_name
from ocpipe.patients.reading import Rank

_FORM_REACH = 350  # characters between two fields of one form
_NEARLY = 0.8  # a report's total may leave out a few nodes that our sum has


def count_report(counts: list[Count]) -> list[Count]:
    """The counts that the report gives for the whole case, the best first: a stated total wins over our sum."""
    totals = [count for count in counts if count.is_total]
    counts = _with_forms([count for count in counts if not count.is_total])
    forms = _forms_for_whole_case(counts)
    stated = sorted(totals, key=lambda count: (count.first.rank == Rank.ADDENDUM, count.examined or 0))[-1:]
    stated += sorted(forms, key=lambda count: (None not in count.figures, count.examined or 0))[-1:]
    if not (specimens := _specimens([count for count in counts if not (forms and count.is_field)])):
        return [count for count in stated if count.examined != 0]
    if _ends_in_summary(specimens):
        stated.append(specimens.pop())
    added = add_up(specimens)
    doubted = [count for count in stated if _is_too_small(count, specimens, added)]
    trusted = [
        Count(c.positives or added.positives, c.examineds or added.examineds) for c in stated if c not in doubted
    ]
    trusted.sort(key=lambda count: count.figures != added.figures)
    return [count for count in (*trusted, added, *doubted) if count.examined != 0]


def _is_too_small(total: Count, specimens: list[Count], added: Count) -> bool:
    """Whether a stated total is really that of one specimen, of the sentinel nodes, or of a form that was misread."""
    if total.examined is None:
        return False
    if (total.positive or 0) > total.examined:
        return True
    if total.positives and total.detail != "sentinel field":
        return total.examined < max(count.examined or 0 for count in specimens)
    return total.examined < (added.examined or 0)


def _ends_in_summary(counts: list[Count]) -> bool:
    """Whether the last count, which has no specimen to itself or repeats their positives, about sums up the others."""
    *others, last = counts
    if len(others) < 2 or not last.positives:
        return False
    added = add_up(others)
    has_own_part = last.first.part and all(other.first.part is not last.first.part for other in others)
    is_whole = (last.positive or 0) >= (added.positive or 0) and (last.examined or 0) >= _NEARLY * (added.examined or 0)
    repeats_positives = last.positive == added.positive and (added.positive or 0) > 2
    repeats_both = last.figures == added.figures and len(others) > 2
    return is_whole and (not has_own_part or repeats_positives or repeats_both)


def _with_forms(counts: list[Count]) -> list[Count]:
    """Makes one count of the fields of each form."""
    runs: list[list[Count]] = []
    form: list[Count] = []
    for count in counts:
        if not count.is_field:
            runs.append([count])
        elif form and _is_same_form(form, count):
            form.append(count)
        else:
            runs.append(form := [count])
    return [add_up_form(run) if len(run) > 1 else run[0] for run in runs]


def _is_same_form(form: list[Count], field: Count) -> bool:
    """A question that is asked again opens the next specimen's form."""
    last, new = form[-1].first, field.first
    questions = {(each.first.kind, each.detail, each.group) for each in form}
    is_near = last.part is new.part and new.evidence.begin - last.evidence.end < _FORM_REACH
    return is_near and (new.kind, field.detail, field.group) not in questions


def _forms_for_whole_case(counts: list[Count]) -> list[Count]:
    """None if each specimen has a form. A checklist without a heading falls in the last part, but covers them all."""
    forms = [count for count in counts if count.is_field]
    sizes = {form.examined for form in forms if form.examineds}
    if len(sizes) > 1 and (len(forms) == len(counts) or any(form.first.part for form in forms)):
        return []
    return forms if all(_covers_earlier(form, counts) for form in forms if form.first.part) else []


def _covers_earlier(form: Count, counts: list[Count]) -> bool:
    earlier = [each for each in counts if not each.is_field and each.first.evidence.begin < form.first.evidence.begin]
    return bool(earlier) and (form.examined is None or form.examined >= _NEARLY * add_up(_specimens(earlier)).nodes)


def _specimens(counts: list[Count]) -> list[Count]:
    """Each group of nodes once, although the microscopy or an addendum goes through the specimens again."""
    sections: dict[tuple[str | None, Rank], list[Count]] = {}
    for count in counts:
        sections.setdefault((count.first.evidence.section, count.first.rank), []).append(count)
    passages = sorted(map(distinct, sections.values()), key=_merit, reverse=True)
    kept = passages[0] if passages else []
    for passage in passages[1:]:
        kept = _corrected(kept, passage) if passage[0].first.rank == Rank.ADDENDUM else _merged(kept, passage)
    return kept


def _merit(passage: list[Count]) -> tuple[bool, Rank, int]:
    rank = passage[0].first.rank
    return rank != Rank.ADDENDUM, rank, add_up(passage).examined or 0


def _corrected(kept: list[Count], addendum: list[Count]) -> list[Count]:
    """An addendum's count replaces that of the same part, or else the only one of as many nodes."""
    for count in addendum:
        same = [each for each in kept if count.first.part and specimen_name(each.first) == specimen_name(count.first)]
        same = same or [each for each in kept if each.examined == count.examined]
        if len(same) == 1 and count.positives and count.examined == same[0].examined:
            kept = [count if each is same[0] else each for each in kept]
    return kept


def _merged(kept: list[Count], passage: list[Count]) -> list[Count]:
    """Adds the specimens that only the other passage has. Where specimens are not told apart, the fuller one wins."""
    total, other = add_up(kept), add_up(passage)
    if not any(count.first.part for count in kept) or not any(count.first.part for count in passage):
        is_fuller = (other.examined or 0) > (total.examined or 0) and (other.positive or 0) >= (total.positive or 0)
        return passage if is_fuller and other.positives and (len(passage) == 1 or passage[0].first.part) else kept
    if other.figures == total.figures:
        return kept
    names = {specimen_name(count.first) for count in kept}
    return kept + [count for count in passage if count.first.part and specimen_name(count.first) not in names]
