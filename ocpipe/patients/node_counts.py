"""Adds up a tumour's lymph nodes over specimen parts and operations, counting each node once."""

import re
from itertools import groupby
from typing import NamedTuple

from ocpipe.patients.note import Evidence, Note, Rank
from ocpipe.patients.ownership import Reading

_NEEDLE = re.compile(r"\bcore|needle(?![ \-]+loc)|\bfna\b|aspirat")
_SAYS_TOTAL = re.compile(r"\b(?:total|overall|altogether|in all|all parts|summary|including)\b")
_NODE_SPECIMEN = re.compile(r"node|\bs?ln\b|axill|sentinel|contents|level|station|lymphaden")
_TOO_MANY_FOR_CHANCE = 10
_SEVERAL = re.compile(r"nodes|dissection|contents|ectomy")
_FORM_REACH = 350


class Count(NamedTuple):
    positive: int | None
    examined: int | None
    evidence: list[Evidence]

    @property
    def figures(self) -> tuple[int | None, int | None]:
        return self.positive, self.examined


def count_nodes(readings: list[Reading]) -> tuple[Count | None, list[Count]]:
    """The count, and the other counts that the same sources give. `readings` are in the order of the notes."""
    by_note = [(note, list(own)) for note, own in groupby(readings, key=lambda reading: reading.evidence.note)]
    reports = [found for note, own in by_note if note.is_report and (found := _of_report(note, own))]
    if reports:
        counts = _distinct_operations([count for count, _ in reports])
        return _sum(counts), [other for count, others in reports if count in counts for other in others]
    sentences = [
        _sum(_without_repeats(_counts(list(own))))
        for _, own in groupby(readings, key=lambda reading: reading.evidence.wording)
    ]
    best = max(sentences, key=lambda count: (count.examined or 0, count.positive or 0), default=None)
    return best, [
        count for count in sentences if best and count.examined == best.examined and count.positive != best.positive
    ]


def _counts(readings: list[Reading]) -> list[Count]:
    counts = []
    for evidence, pair in groupby(readings, key=lambda reading: reading.evidence):
        numbers = {reading.kind: int(reading.value) for reading in pair}
        counts.append(Count(numbers.get("nodes_positive"), numbers.get("nodes_examined"), [evidence]))
    return counts


def _sum(counts: list[Count]) -> Count:
    """Nodes that were positive were also examined, even where only the first is said."""
    positive = [count.positive for count in counts if count.positive is not None]
    examined = [count.examined if count.examined is not None else count.positive or 0 for count in counts]
    counted = any(count.examined is not None for count in counts)
    return Count(
        sum(positive) if positive else None,
        sum(examined) if counted else None,
        [e for count in counts for e in count.evidence],
    )


def _of_report(note: Note, readings: list[Reading]) -> tuple[Count, list[Count]] | None:
    """A stated total wins over our own sum, and a differing sum is a conflict."""
    readings = [r for r in readings if r.evidence.rank > Rank.GROSS and not _NEEDLE.search(_heading(r.evidence))]
    totals = _counts([reading for reading in readings if reading.detail == "total"])
    stated = sorted(totals, key=lambda count: (count.evidence[0].rank == Rank.ADDENDUM, count.examined or 0))[-1:]
    form = _of_form([reading for reading in readings if reading.detail and reading.detail.endswith("field")])
    added, restated = _of_parts(note, [reading for reading in readings if not reading.detail])
    added = _with_uncounted(note, added)
    if stated and stated[0].examined is None and added:
        stated = [stated[0]._replace(examined=added.examined)]
    if form and added and (form.positive is None or form.examined is None):
        form = Count(
            added.positive if form.positive is None else form.positive,
            added.examined if form.examined is None else form.examined,
            form.evidence + added.evidence,
        )
    ranked = [count for count in (*stated, form, added, *restated) if count and count.figures != (None, None)]
    if not ranked or ranked[0].examined == 0:
        return None
    # A form filled in for one specimen leaves out the nodes of the others.
    best = (
        added
        if added and (added.positive or 0) > (ranked[0].positive or 0) and _inside_a_part(ranked[0])
        else ranked[0]
    )
    return best, [count for count in ranked if count.figures != best.figures and None not in count.figures]


def _with_uncounted(note: Note, added: Count | None) -> Count | None:
    """ "Sentinel node: metastatic carcinoma" is one node. Among several, the number that are positive is unknown."""
    counted = {note.part(value["begin"]) for value in note.values if value["kind"].startswith("nodes")}
    labels = {part.label for part in counted if part and part.label}
    for mention in note.record["mentions"]:
        if (
            added is None
            or not (mention["code"] or "").startswith("metastasis:")
            or mention["negated"]
            or mention["uncertain"]
        ):
            continue
        evidence, part = Evidence(note, mention["begin"], mention["end"]), note.part(mention["begin"])
        heading = _heading(evidence)
        if (
            part in counted
            or not part
            or part.label in labels
            or evidence.rank < Rank.PATHOLOGY
            or "isolated" in evidence.wording
        ):
            continue
        if _NODE_SPECIMEN.search(heading) and not _NEEDLE.search(heading):
            counted.add(part)
            several = _SEVERAL.search(f"{heading} {evidence.wording}")
            added = (
                added._replace(positive=None)
                if several or added.positive is None
                else _sum([added, Count(1, 1, [evidence])])
            )
    return added


def _inside_a_part(count: Count) -> bool:
    return count.evidence[0].note.part(count.evidence[0].begin) is not None


def _heading(evidence: Evidence) -> str:
    part = evidence.note.part(evidence.begin)
    return " ".join(evidence.note.low[part.begin : part.heading_end].split()) if part else ""


def _words(count: Count) -> str:
    note, begin, end = count.evidence[0]
    return note.low[begin:end]


def _of_form(readings: list[Reading]) -> Count | None:
    """Fields add up within a form (macro- and micrometastases, left and right) and over the forms of several parts."""
    forms: list[list[Count]] = []
    for count in _counts(readings):
        last = forms[-1][-1].evidence[0] if forms else None
        here = count.evidence[0]
        if last and here.begin - last.end < _FORM_REACH and _heading(here) == _heading(last):
            forms[-1].append(count)
        else:
            forms.append([count])
    totals = [Count(_field(form, 0), _field(form, 1), [count.evidence[0] for count in form]) for form in forms]
    whole = [total for total in totals if not _inside_a_part(total)]
    by_heading = {_heading(total.evidence[0]): total for total in totals}
    return (
        max(whole, key=lambda total: (None not in total.figures, total.examined or 0))
        if whole
        else _sum(list(by_heading.values()))
        if totals
        else None
    )


def _field(form: list[Count], which: int) -> int | None:
    fields = [(_words(count), number) for count in form if (number := count.figures[which]) is not None]
    overall = [(words, number) for words, number in fields if "sentinel" not in words or "non" in words]
    if overall and not any("non" in words and " and" not in words for words, _ in overall):
        fields = overall
    totals = [number for words, number in fields if "total" in words and not re.search("left|right", words)]
    return max(totals) if totals else sum(number for _, number in fields) if fields else None


def _of_parts(note: Note, readings: list[Reading]) -> tuple[Count | None, list[Count]]:
    """The sum over the best section's parts, and what other passages give as the total."""
    counts = _counts(readings)
    parts: dict[str, list[Count]] = {}
    loose: list[Count] = []
    for part, own in groupby(counts, key=lambda count: note.part(count.evidence[0].begin)):
        if part is None:
            loose += own
            continue
        key, mine = _heading(Evidence(note, part.begin, part.begin)), list(own)
        section = note.section_start(part.begin)
        twins = [k for k, other in parts.items() if _is_same_part(note, part.label, section, key, k, other)]
        if not twins:
            parts[f"{key}@{part.begin}"] = mine
        elif mine[0].evidence[0].rank > parts[twins[0]][0].evidence[0].rank:
            parts[twins[0]] = mine
    if parts:
        sums = [_sum(_without_repeats(own)) for own in _without_trailing_total(list(parts.values()))]
        added = _sum(_without_total(_without_echoes(sums)))
        totals = [
            count
            for count in loose
            if count.examined and count.examined >= (added.examined or 0) and count.positive is not None
        ]
        return (totals[-1], [added]) if totals else (added, [])
    sections = [
        _sum(_without_repeats(list(own)))
        for _, own in groupby(loose, key=lambda count: note.section_start(count.evidence[0].begin))
    ]
    return max(sections, key=lambda count: (count.evidence[0].rank, count.examined or 0), default=None), []


def _is_same_part(
    note: Note, label: str | None, section: int, heading: str, other_key: str, other: list[Count]
) -> bool:
    """Another section, such as the microscopy or an addendum, goes through the parts again."""
    there = other[0].evidence[0].begin
    twin = note.part(there)
    if note.section_start(there) == section or twin is None:
        return heading == other_key.rpartition("@")[0] and label is not None
    return twin.label == label if label else heading == other_key.rpartition("@")[0]


def _without_trailing_total(parts: list[list[Count]]) -> list[list[Count]]:
    """A summary without a heading falls in some part: "… (0/2). Lymph nodes: 1/14"."""
    for index, own in enumerate(parts):
        for count in own:
            rest = [[other for other in each if other is not count] for each in parts]
            rest = [each for each in rest if each]
            if (
                (len(rest) > 1 or index)
                and len(own) > 1
                and _sum([_sum(_without_repeats(each)) for each in rest]).figures == count.figures
            ):
                return rest
    return parts


def _without_echoes(counts: list[Count]) -> list[Count]:
    """The main specimen's part often repeats the nodes of another. Two parts that both find 2/18 are one finding."""
    of_nodes = {count.figures for count in counts if _NODE_SPECIMEN.search(_heading(count.evidence[0]))}
    kept: list[Count] = []
    for count in counts:
        echoed = count.figures in of_nodes and not _NODE_SPECIMEN.search(_heading(count.evidence[0]))
        unlikely = (
            count.positive
            and (count.examined or 0) >= _TOO_MANY_FOR_CHANCE
            and count.figures in (k.figures for k in kept)
        )
        if not (unlikely or (echoed and (count.examined or 0) > 1)):
            kept.append(count)
    return kept


def _without_total(counts: list[Count]) -> list[Count]:
    """Drops the breakdown where one count is the sum of two or more others."""
    whole = _sum(counts)
    for count in counts if len(counts) > 2 else ():
        if (
            count.examined
            and whole.figures == (2 * (count.positive or 0), 2 * count.examined)
            and _is_total(count, counts)
        ):
            return [count]
    return counts


def _is_total(count: Count, counts: list[Count]) -> bool:
    """0/2 beside 0/1 and 0/1 may be a third specimen."""
    headings = {_heading(other.evidence[0]) for other in counts}
    return (
        len(headings) == 1
        or "node" not in _heading(count.evidence[0])
        or bool(_SAYS_TOTAL.search(count.evidence[0].wording))
    )


def _without_repeats(counts: list[Count]) -> list[Count]:
    """Within one part, the same figures are a repeat unless they are given for another group of nodes."""
    kept: dict[tuple[object, ...], Count] = {}
    floor = 0
    for count in counts:
        note, begin, end = count.evidence[0]
        sentence = note.sentence(begin, end)
        groups = frozenset(
            re.findall(
                r"(?:level|station|group|zone|#)\s?#?\w+|left|right|non-?sentinel",
                note.low[max(sentence[0], floor) : begin],
            )
        )
        floor = end
        if not any(
            other.figures == count.figures and (not groups or not key[1] or groups == key[1])
            for key, other in kept.items()
        ):
            kept[count.figures, groups] = count
    complete = [count for count in kept.values() if count.examined is not None]
    said = _sum(complete).positive if complete else None
    partial = [count for count in kept.values() if count.examined is None and not said]
    return _without_total(complete + partial[:1]) if complete or partial else list(kept.values())[:1]


def _distinct_operations(counts: list[Count]) -> list[Count]:
    """A sentinel biopsy and a later dissection add up. A report that was issued again replaces the earlier one."""
    kept: list[Count] = []
    for count in counts:
        headings = {_heading(evidence) for evidence in count.evidence}
        amended = count.evidence[0].rank == Rank.ADDENDUM
        same_day = [other for other in kept if other.evidence[0].note.date == count.evidence[0].note.date]
        kept = [
            other
            for other in kept
            if not (
                {_heading(evidence) for evidence in other.evidence} <= headings - {""}
                or (other.figures == count.figures and (amended or other in same_day or headings == {""}))
                or (amended and other.examined == count.examined)
                or (
                    headings == {""}
                    and _SAYS_TOTAL.search(count.evidence[0].wording)
                    and (count.examined or 0) > (other.examined or 0)
                    and "sentinel" in count.evidence[0].wording
                )
            )
        ]
        kept.append(count)
    return kept
