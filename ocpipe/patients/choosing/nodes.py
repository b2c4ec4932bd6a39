"""Adds up a tumour's lymph nodes over specimen parts and operations, counting each node once."""

from itertools import groupby

from ocpipe.patients.choosing.counts import Count, add_up, cell_of, counts_of, distinct, heading
from ocpipe.patients.choosing.report_nodes import count_report
from ocpipe.patients.model import Cell, NotCounted, Tumour
from ocpipe.patients.reading import Rank, Reading
from ocpipe.pipeline.lexicon import Meanings
from ocpipe.pipeline.record import Record

COLUMNS = ("nodes_positive", "nodes_examined")
_LIST_REACH = 120  # characters between two items


def fill_nodes(tumour: Tumour, readings: list[Reading]) -> None:
    """A sum that is known to be incomplete, or that the report contradicts, gives no value."""
    counts = counts_of(readings)
    best, others = _count(counts)
    if best is None:
        return
    for figure, (column, doubt) in enumerate(zip(COLUMNS, _doubts(tumour, best, counts), strict=True)):
        if doubt:
            tumour.not_counted += [NotCounted(column, reading.evidence, doubt) for reading in best[figure]]
        elif best[figure]:
            cell = tumour.cells[column] = cell_of(best[figure])
            rivals = [cell_of(other[figure]) for other in others if other.positives and other.examineds]
            cell.conflicts = list({rival.value: rival for rival in rivals if rival.value != cell.value}.values())
    category, positive = tumour.cells.get("pN"), tumour.cells.get("nodes_positive")
    if category and positive and ("N0" in str(category.value)) == bool(positive.value):
        category.conflicts.append(Cell(f"{positive.value} positive nodes", positive.evidence))


def _count(counts: list[Count]) -> tuple[Count | None, list[Count]]:
    """The count, and those that disagree with it.

    A sentinel biopsy and a later dissection add up. Clinic notes only retell these, so they never add.
    """
    operations: list[list[Count]] = []
    for _, own in groupby(filter(_is_reported, counts), key=lambda count: count.first.evidence.note):
        if ranked := count_report(list(own)):
            operations = [*(earlier for earlier in operations if not _replaces(ranked[0], earlier[0])), ranked]
    retold = _retold([count for count in counts if count.first.rank <= Rank.CLINIC and count.detail != "single"])
    if operations:
        best = add_up([ranked[0] for ranked in operations])
        others = [other for ranked in operations for other in ranked[1:] if other.figures != ranked[0].figures]
    elif retold:
        best, others = max(retold, key=lambda count: (count.examined or 0, count.positive or 0)), []
    else:
        return None, []
    return best, others + [count for count in retold if count.examined == best.examined]


def _retold(counts: list[Count]) -> list[Count]:
    """The sum of each sentence, or of each list that names one group of nodes after another."""
    lists: list[list[Count]] = []
    for count in counts:
        if lists and _goes_on(lists[-1][-1], count):
            lists[-1].append(count)
        else:
            lists.append([count])
    return [next((count for count in own if count.is_total), None) or add_up(distinct(own)) for own in lists]


def _goes_on(last: Count, count: Count) -> bool:
    one, other = last.first.evidence, count.first.evidence
    is_next_item = bool(last.group and count.group) and other.begin - one.end < _LIST_REACH
    return one.note is other.note and (is_next_item or one.sentence_span == other.sentence_span)


def _is_reported(count: Count) -> bool:
    return count.first.rank > Rank.GROSS and not count.first.from_needle


def _replaces(later: Count, earlier: Count) -> bool:
    """Whether the later report is the earlier one issued again or amended, or includes its nodes."""
    if later.detail == "running total":
        return True
    headings = {heading(reading) for reading in later.positives + later.examineds} - {""}
    if {heading(reading) for reading in earlier.positives + earlier.examineds} <= headings:
        return True
    if later.first.rank == Rank.ADDENDUM:
        return later.examined == earlier.examined
    is_same_day = later.first.evidence.note.date == earlier.first.evidence.note.date
    return later.figures == earlier.figures and (not headings or is_same_day)


def _doubts(tumour: Tumour, best: Count, counts: list[Count]) -> tuple[str, str]:
    """Why the nodes positive, and the nodes examined, are not known after all. A report's own total is not doubted."""
    if best.examined is not None and (best.positive or 0) > best.examined:
        return ("more nodes are positive than were examined",) * 2
    if not _is_reported(best) or best.is_total or (len(best.examineds) == 1 and not best.first.part):
        return "", ""
    if uncounted := _uncounted_specimens(tumour, best.first, counts):
        note, reason = best.first.evidence.note, "a specimen of nodes has no count"
        starts = [each.evidence.begin for each in tumour.diagnoses if each.evidence.note is note]
        is_involved = any(part["begin"] <= start < part["end"] for part in uncounted for start in starts)
        return reason * is_involved, reason
    if len(best.examineds) < 2:
        return "", ""
    if positive_only := [reading for reading in best.examineds if reading.kind == "nodes_positive"]:
        if not all(reading.part for reading in positive_only):
            return ("a positive node may have been counted twice",) * 2
        if any(reading.value != 1 for reading in positive_only):
            return "", "a specimen gives only its positive nodes"
    return "", "the report's counts do not add up" * any(_is_unexplained(count, best) for count in counts)


def _is_unexplained(count: Count, added: Count) -> bool:
    """Whether a report gives a count that is not our sum, one of its terms, or a share of one."""
    if not _is_reported(count) or count.examined in (None, added.examined, *(term.value for term in added.examineds)):
        return False
    part = count.first.part
    return not (part and any(term.part is part and int(term.value) > count.nodes for term in added.examineds))


def _uncounted_specimens(tumour: Tumour, counted: Reading, counts: list[Count]) -> list[Record]:
    """The parts of the same passage that are lymph nodes of the tumour's side, and for which no count was read."""
    note, side = counted.evidence.note, tumour.value("laterality")
    meanings, section = Meanings.of_record(note.record), counted.evidence.section
    starts = [value["begin"] for value in note.record["values"] if value["kind"] in COLUMNS]
    labels = {count.first.part["label"] for count in counts if count.first.part} - {None}
    return [
        part
        for part in note.findings("parts")
        if (site := meanings.of_code(part["site"]).site) and site.organ.name == "lymph node"
        if part["label"] not in labels and not any(part["begin"] <= start < part["end"] for start in starts)
        if note.section(part["begin"]) == section and {part["side"], side} != {"left", "right"}
    ]
