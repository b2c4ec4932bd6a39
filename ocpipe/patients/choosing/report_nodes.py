"""The lymph nodes of one pathology report: its own totals, and our sum of its specimen parts."""

from itertools import groupby

from ocpipe.patients.choosing.counts import Count, add_up, add_up_form, add_up_passage, without_breakdown
from ocpipe.patients.reading import Rank, Reading

_FORM_REACH = 350  # characters between two fields of one form


def heading(reading: Reading) -> str:
    """What tells its specimen from another, or nothing outside the parts."""
    return " ".join(reading.part["heading"].lower().split()) if reading.part else ""


def count_report(counts: list[Count]) -> list[Count]:
    """The counts that the report gives for the whole case, the best first."""
    totals = [count for count in counts if count.detail.endswith("total")]
    counts = _with_forms([count for count in counts if not count.detail.endswith("total")])
    loose = [count for count in counts if not count.first.part]
    parts = _parts([count for count in counts if count.first.part])
    stated = sorted(totals, key=lambda count: (count.first.rank == Rank.ADDENDUM, count.examined or 0))[-1:]
    forms = [count for count in loose if count.detail.endswith("field")]
    stated += sorted(forms, key=lambda count: (None not in count.figures, count.examined or 0))[-1:]
    loose = [count for count in loose if not count.detail]
    if parts:
        added = add_up(without_breakdown(_without_trailing_total(parts)))
        stated += [c for c in loose if c.positives and (c.examined or 0) >= (added.examined or 1)][-1:]
    elif loose:
        sections = groupby(loose, key=lambda count: count.first.evidence.section)
        sums = [add_up_passage(list(own)) for _, own in sections]
        added = max(sums, key=lambda count: (count.first.rank, count.examined or 0))
    else:
        return [count for count in stated if count.examined != 0]
    stated = [Count(count.positives or added.positives, count.examineds or added.examineds) for count in stated]
    return [count for count in (*stated, added) if count.examined != 0]


def _with_forms(counts: list[Count]) -> list[Count]:
    """Makes one count of the fields of each form."""
    runs: list[list[Count]] = []
    for count in counts:
        last = next((run for run in runs[-2:] if run[0].detail.endswith("field")), None)
        if last and count.detail.endswith("field") and _is_same_form(last[-1].first, count.first):
            last.append(count)
        else:
            runs.append([count])
    return [add_up_form(run) if len(run) > 1 else run[0] for run in runs]


def _is_same_form(one: Reading, other: Reading) -> bool:
    return one.part is other.part and other.evidence.begin - one.evidence.end < _FORM_REACH


def _parts(counts: list[Count]) -> list[list[Count]]:
    """The counts of each specimen. Another section, such as an addendum, goes through the parts again."""
    parts: dict[tuple[str, int], list[Count]] = {}
    for begin, group in groupby(counts, key=lambda count: (count.first.part or {})["begin"]):
        own = list(group)
        first = own[0].first
        name = (first.part or {})["label"] or heading(first)
        earlier = parts.get((name, 0))
        # Within one section, a label may be misprinted and an unlabelled heading may serve two specimens.
        if earlier and earlier[0].first.evidence.section == first.evidence.section:
            if not ((first.part or {})["label"] and heading(earlier[0].first) == heading(first)):
                parts[name, begin] = own
        elif not earlier or first.rank > earlier[0].first.rank:
            parts[name, 0] = own
    return list(parts.values())


def _part_total(counts: list[Count]) -> Count:
    forms = [count for count in counts if count.detail and count.examineds]
    others = [count for count in counts if not count.detail]
    if forms and others:
        added = add_up_passage(others)
        return Count(forms[0].positives or added.positives, forms[0].examineds)
    return add_up_passage(counts)


def _without_trailing_total(parts: list[list[Count]]) -> list[Count]:
    """Each part's sum. A summary without a heading falls in the last part: "… (0/2). Lymph nodes: 1/14"."""
    sums = [_part_total(own) for own in parts]
    if len(parts) > 1 and len(parts[-1]) > 1:
        shorter = [*sums[:-1], _part_total(parts[-1][:-1])]
        if add_up(shorter).figures == parts[-1][-1].figures:
            return shorter
    return sums
