"""A count of lymph nodes with the statements that it was added up from, and the ways in which one repeats others."""

from collections.abc import Iterable
from typing import NamedTuple

from ocpipe.patients.choosing.vote import detail
from ocpipe.patients.model import Cell
from ocpipe.patients.reading import Reading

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


def add_up_passage(counts: list[Count]) -> Count:
    """Within one passage, the same figures are a repeat unless they are given for another group of nodes."""
    kept: list[Count] = []
    seen: dict[Figures, set[str]] = {}
    for count in counts:
        groups = seen.setdefault(count.figures, set())
        if not groups or (count.group and count.group not in groups and "" not in groups):
            groups.add(count.group)
            kept.append(count)
    complete = [count for count in kept if count.examineds]
    # "Two of the positive nodes are matted" speaks of nodes that were counted already.
    partial = [] if any(count.positive for count in complete) else [count for count in kept if not count.examineds][:1]
    return add_up(without_breakdown(complete + partial))


def without_breakdown(counts: list[Count]) -> list[Count]:
    """Keeps only the total where one count is the sum of two or more others."""
    if len(counts) > 2:
        positive, examined = add_up(counts).figures
        for count in counts:
            if (positive or 0, examined) == (2 * (count.positive or 0), 2 * (count.examined or 0)):
                return [count]
    return counts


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
