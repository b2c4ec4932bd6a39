"""The nodes of one pathology report."""

import re
from itertools import groupby

from ocpipe.patients.evidence import Evidence
from ocpipe.patients.findings import is_affirmed
from ocpipe.patients.nodes.count import NODE_SPECIMEN, Count, add_up, add_up_passage, counts_of, without_breakdown
from ocpipe.patients.note import Note
from ocpipe.patients.ownership import Reading
from ocpipe.patients.sources import Rank

_SEVERAL = re.compile(r"nodes|dissection|contents|ectomy")
_TOO_MANY_FOR_CHANCE = 10
_FORM_REACH = 350


def count_report(note: Note, readings: list[Reading]) -> list[Count]:
    """The counts that the report gives for the whole case, the best first: a stated total wins over our own sum."""
    readings = [r for r in readings if r.evidence.rank > Rank.GROSS and not r.evidence.is_of_needle]
    totals = counts_of([reading for reading in readings if reading.detail == "total"])
    stated = sorted(totals, key=lambda count: (count.first.rank == Rank.ADDENDUM, count.examined or 0))[-1:]
    stated += _forms(counts_of([reading for reading in readings if (reading.detail or "").endswith("field")]))
    restated, added = _sums(note, counts_of([reading for reading in readings if not reading.detail]))
    if added is None:
        return [count for count in stated if count.examined != 0]
    added = _with_uncounted(note, added)
    ranked = [_completed(count, added) for count in stated + restated if count.examined != 0]
    # A form filled in for one specimen leaves out the nodes of the others.
    if ranked and ranked[0].first.heading and (added.positive or 0) > (ranked[0].positive or 0):
        return [added, *ranked]
    return [*ranked, added]


def _completed(count: Count, added: Count) -> Count:
    if None not in count.figures:
        return count
    positive, examined = (
        ours if theirs is None else theirs for theirs, ours in zip(count.figures, added.figures, strict=True)
    )
    return Count(positive, examined, count.evidence + added.evidence)


def _forms(fields: list[Count]) -> list[Count]:
    """The form for the whole case, or else the sum of those for its parts."""
    forms: list[list[Count]] = []
    for field in fields:
        last = forms[-1][-1].first if forms else None
        if last and field.first.begin - last.end < _FORM_REACH and field.first.heading == last.heading:
            forms[-1].append(field)
        else:
            forms.append([field])
    totals = [Count(_figure(form, 0), _figure(form, 1), [field.first for field in form]) for form in forms]
    if whole := [total for total in totals if not total.first.heading]:
        return [max(whole, key=lambda total: (None not in total.figures, total.examined or 0))]
    return [add_up(list({total.first.heading: total for total in totals}.values()))] if totals else []


def _figure(form: list[Count], which: int) -> int | None:
    """Macro- and micrometastases add up, as do left and right. Sentinel nodes are part of a field for all nodes."""
    fields = {field.first.words: number for field in form if (number := field.figures[which]) is not None}
    general = {words: number for words, number in fields.items() if "sentinel" not in words or " and" in words}
    fields = general or fields
    totals = [number for words, number in fields.items() if "total" in words and not re.search("left|right", words)]
    return max(totals) if totals else sum(fields.values()) if fields else None


def _sums(note: Note, counts: list[Count]) -> tuple[list[Count], Count | None]:
    """What a passage outside the parts gives as their total, and our sum."""
    loose = [count for count in counts if not count.first.heading]
    if parts := _distinct_parts(note, [count for count in counts if count.first.heading]):
        added = add_up(without_breakdown(_without_echoes(_without_trailing_total(parts))))
        totals = [c for c in loose if c.positive is not None and c.examined and c.examined >= (added.examined or 0)]
        return totals[-1:], added
    sections = groupby(loose, key=lambda count: note.section_start(count.first.begin))
    sums = [add_up_passage(list(own)) for _, own in sections]
    return [], max(sums, key=lambda count: (count.first.rank, count.examined or 0), default=None)


def _distinct_parts(note: Note, counts: list[Count]) -> list[list[Count]]:
    """Another section, such as the microscopy or an addendum, goes through the parts again. The best one counts."""
    parts: dict[tuple[str, object], list[Count]] = {}
    sections: dict[str, int] = {}
    for part, group in groupby(counts, key=lambda count: note.part(count.first.begin)):
        own = list(group)
        name, section = (part and part.label) or own[0].first.heading, note.section_start(own[0].first.begin)
        key: tuple[str, object] = (name, None)
        # Within one section, a label may be misprinted and an unlabelled heading may serve two specimens.
        if sections.setdefault(name, section) == section and key in parts:
            key = key if part and part.label and parts[key][0].first.heading == own[0].first.heading else (name, part)
        if key not in parts or own[0].first.rank > parts[key][0].first.rank:
            parts[key] = own
    return list(parts.values())


def _without_trailing_total(parts: list[list[Count]]) -> list[Count]:
    """Each part's sum. A summary without a heading falls in the last part: "… (0/2). Lymph nodes: 1/14"."""
    sums = [add_up_passage(own) for own in parts]
    if len(parts) > 1 and len(parts[-1]) > 1:
        shorter = [*sums[:-1], add_up_passage(parts[-1][:-1])]
        if add_up(shorter).figures == parts[-1][-1].figures:
            return shorter
    return sums


def _without_echoes(counts: list[Count]) -> list[Count]:
    """The main specimen's part often repeats the nodes of another. Two parts that both find 2/18 are one finding."""
    of_nodes = {count.figures for count in counts if NODE_SPECIMEN.search(count.first.heading)}
    kept, seen = [], set()
    for count in counts:
        examined = count.examined or 0
        echoed = examined > 1 and count.figures in of_nodes and not NODE_SPECIMEN.search(count.first.heading)
        if not (echoed or (count.positive and examined >= _TOO_MANY_FOR_CHANCE and count.figures in seen)):
            kept.append(count)
            seen.add(count.figures)
    return kept


def _with_uncounted(note: Note, added: Count) -> Count:
    """ "Sentinel node: metastatic carcinoma" is one node. Among several, the number that are positive is unknown."""
    counted = {
        part.label or part for v in note.values if v["kind"].startswith("nodes") and (part := note.part(v["begin"]))
    }
    for mention in note.mentions:
        if not (mention["code"].startswith("metastasis:") and is_affirmed(mention)):
            continue
        evidence, part = Evidence(note, mention["begin"], mention["end"]), note.part(mention["begin"])
        if part is None or (part.label or part) in counted or evidence.rank < Rank.PATHOLOGY:
            continue
        if NODE_SPECIMEN.search(evidence.heading) and not evidence.is_of_needle and "isolated" not in evidence.wording:
            counted.add(part.label or part)
            if added.positive is None or _SEVERAL.search(f"{evidence.heading} {evidence.wording}"):
                return added._replace(positive=None)
            added = add_up([added, Count(1, 1, [evidence])])
    return added
