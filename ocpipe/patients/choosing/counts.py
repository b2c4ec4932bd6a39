"""A count of lymph nodes with the statements that it was added up from, and the ways in which one repeats others."""

from collections.abc import Iterable
from typing import NamedTuple

from ocpipe.patients.choosing.vote import detail
from ocpipe.patients.model import Cell
from ocpipe.patients.reading import Reading

_TOO_MANY_FOR_CHANCE = 10  # two groups seldom have so many nodes, and the same number of them positive
_MOST_GROUPS = 40
Figures = tuple[int | None, int | None]


class Count(NamedTuple):
    """Each figure is the sum of its readings, and is unknown if it has none."""

    positives: tuple[Reading, ...]
    examineds: tuple[Reading, ...]

    @property
    def positive(self) -> int | None:
        return _sum(self.positives)

    @property
    def examined(self) -> int | None:
        return _sum(self.examineds)

    @property
    def nodes(self) -> int:
        """How many it adds to a sum of the nodes examined."""
        return self.examined or self.positive or 0

    @property
    def figures(self) -> Figures:
        return self.positive, self.examined

    @property
    def first(self) -> Reading:
        return (self.examineds or self.positives)[0]

    @property
    def group(self) -> str:
        """The name of the nodes that it counts, such as "left pelvic", where its statement gives one."""
        return self.first.finding.get("group") or ""

    @property
    def is_total(self) -> bool:
        return self.detail.endswith("total")

    @property
    def is_field(self) -> bool:
        return self.detail.endswith("field")

    @property
    def detail(self) -> str:
        return detail(self.first)


def _sum(readings: tuple[Reading, ...]) -> int | None:
    return sum(int(reading.value) for reading in readings) if readings else None


def cell_of(readings: tuple[Reading, ...]) -> Cell:
    """The cell of one figure. A sum has each of its parts as an item."""
    items = [Cell(int(reading.value), [reading.evidence]) for reading in readings]
    total = Cell(_sum(readings) or 0, [reading.evidence for reading in readings], items=items * (len(items) > 1))
    total.guessed = all(reading.guessed for reading in readings)
    return total


def counts_of(readings: Iterable[Reading]) -> list[Count]:
    """Pairs the two figures of each statement, in the order of the chart."""
    statements: dict[tuple[int, int], list[Reading]] = {}
    for reading in readings:
        if detail(reading) != "breakdown":
            statements.setdefault(reading.evidence.position, []).append(reading)
    return [
        Count(*(tuple(each for each in pair if each.kind == kind) for kind in ("nodes_positive", "nodes_examined")))
        for _, pair in sorted(statements.items())
    ]


def add_up(counts: list[Count]) -> Count:
    """Nodes that were positive were also examined, even where only the first is said."""
    if len(counts) == 1:
        return counts[0]
    positives = tuple(reading for count in counts for reading in count.positives)
    examineds = tuple(r for count in counts for r in count.examineds or count.positives * bool(count.positive))
    return Count(positives, examineds if any(count.examineds for count in counts) else ())


def heading(reading: Reading) -> str:
    """What tells its specimen from another, or nothing outside the parts."""
    return " ".join(reading.part["heading"].lower().split()) if reading.part else ""


def specimen_name(reading: Reading) -> str:
    return (reading.part and reading.part["label"]) or heading(reading)


def distinct(counts: list[Count]) -> list[Count]:
    """The counts of one passage, without those that repeat another or that a total beside them includes."""
    kept: list[Count] = []
    # "Two of the positive nodes are matted" speaks of nodes that were counted already.
    involved = {id(count.first.part) for count in counts if count.positive and count.examineds}
    for count in counts:
        is_implied = not count.examineds and involved and (not count.first.part or id(count.first.part) in involved)
        if not is_implied and not any(_repeats(count, other) for other in kept[-_MOST_GROUPS:]):
            kept.append(count)
            _fold_into_total(kept)
    return kept


def _repeats(count: Count, other: Count) -> bool:
    """The same figures are a repeat unless they are given for another specimen or group of nodes."""
    if count.examined != other.examined:
        return False
    one, two, is_large = count.first, other.first, (count.examined or 0) >= _TOO_MANY_FOR_CHANCE
    if count.is_field != other.is_field and one.part is two.part and count.examineds:
        return True
    if count.positive != other.positive:
        # "No prostatic carcinoma (0/38)" goes through the nodes of a bladder cancer again.
        return is_large and not count.positive and one.part is two.part and count.group in ("", other.group)
    if count.positive and is_large:
        return True
    if (
        count.group
        and not (other.group or count.positive or is_large)
        and one.evidence.sentence_span == two.evidence.sentence_span
    ):
        return False  # the next item of a list
    if one.part and two.part and one.part is not two.part:
        return specimen_name(one) == specimen_name(two) and (bool(one.part["label"]) or count.group == other.group)
    return count.group == other.group or not (count.group and other.group)


def _fold_into_total(kept: list[Count]) -> None:
    """Where the last count ends a breakdown of an earlier one, or is the total of those before, keeps that total."""
    last, positive, examined = kept[-1], 0, 0  # the sums of what stands between `first` and `last`
    for start in range(len(kept) - 2, max(-1, len(kept) - _MOST_GROUPS), -1):
        first, is_several = kept[start], len(kept) - start > 2
        if is_several and _is_total(first, kept[start + 1 :], positive + (last.positive or 0), examined + last.nodes):
            del kept[start + 1 :]
            return
        positive, examined = positive + (first.positive or 0), examined + first.nodes
        if is_several and _is_total(last, kept[start:-1], positive, examined):
            del kept[start:-1]
            return


def _is_total(total: Count, parts: list[Count], positive: int, examined: int) -> bool:
    """0/2 beside 0/1 and 0/1 may well be a third specimen, so small figures need more than to add up."""
    if (total.positive or 0, total.examined) != (positive, examined):
        return False
    if examined >= _TOO_MANY_FOR_CHANCE:
        return True
    if total.first.part and all(each.first.part is not total.first.part for each in parts):
        return False
    sentence = total.first.evidence.sentence_span
    return not total.group or all(each.first.evidence.sentence_span == sentence for each in parts)


def add_up_form(fields: list[Count]) -> Count:
    return Count(
        _form_figure([reading for field in fields for reading in field.positives]),
        _form_figure([reading for field in fields for reading in field.examineds]),
    )


def _form_figure(fields: list[Reading]) -> tuple[Reading, ...]:
    """Macro- and micrometastases add up, as do left and right. Sentinel nodes are part of a field for all nodes."""
    general = [field for field in fields if detail(field) != "sentinel field"]
    by_group = {field.finding.get("group"): field for field in general or fields}
    return (by_group["total"],) if "total" in by_group else tuple(by_group.values())
