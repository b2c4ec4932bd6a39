"""A count of nodes, and the ways in which one count repeats others."""

import re
from itertools import groupby
from typing import NamedTuple

from ocpipe.patients.evidence import Evidence
from ocpipe.patients.ownership import Reading

NODE_SPECIMEN = re.compile(r"node|\bs?ln\b|axill|sentinel|contents|level|station|lymphaden")
SAYS_TOTAL = re.compile(r"\b(?:total|overall|altogether|in all|all parts|summary|including)\b")
_GROUP_NAME = re.compile(
    r"(?:level|station|group|zone|#)\s?#?\w+|(?:node|sln) \d\b|left|right|(?:non-?)?sentinel"
    r"|hilar|subcarinal|mediastinal|obturator|iliac|aortic|pelvic"
)

Figures = tuple[int | None, int | None]


class Count(NamedTuple):
    positive: int | None
    examined: int | None
    evidence: list[Evidence]

    @property
    def figures(self) -> Figures:
        return self.positive, self.examined

    @property
    def first(self) -> Evidence:
        return self.evidence[0]


def counts_of(readings: list[Reading]) -> list[Count]:
    """Pairs the two figures of each statement."""
    counts = []
    for evidence, pair in groupby(readings, key=lambda reading: reading.evidence):
        numbers = {reading.kind: int(reading.value) for reading in pair}
        counts.append(Count(numbers.get("nodes_positive"), numbers.get("nodes_examined"), [evidence]))
    return counts


def add_up(counts: list[Count]) -> Count:
    """Nodes that were positive were also examined, even where only the first is said."""
    positive = [count.positive for count in counts if count.positive is not None]
    examined = sum(count.examined or count.positive or 0 for count in counts)
    counted = any(count.examined is not None for count in counts)
    evidence = [each for count in counts for each in count.evidence]
    return Count(sum(positive) if positive else None, examined if counted else None, evidence)


def add_up_passage(counts: list[Count]) -> Count:
    """Within one passage, the same figures are a repeat unless they are given for another group of nodes."""
    kept: list[Count] = []
    seen: dict[Figures, set[frozenset[str]]] = {}
    floor = 0
    for count in counts:
        note, begin, end = count.first
        group = frozenset(_GROUP_NAME.findall(note.low, max(note.sentence(begin, end)[0], floor), begin))
        floor = end
        groups = seen.setdefault(count.figures, set())
        if not groups or (group and group not in groups and frozenset() not in groups):
            groups.add(group)
            kept.append(count)
    complete = [count for count in kept if count.examined is not None]
    # "Two of the positive nodes are matted" speaks of nodes that were counted already.
    partial = [] if add_up(complete).positive else [count for count in kept if count.examined is None][:1]
    return add_up(without_breakdown(complete + partial))


def without_breakdown(counts: list[Count]) -> list[Count]:
    """Keeps only the total where one count is the sum of two or more others."""
    whole = add_up(counts).figures
    one_passage = len({count.first.heading for count in counts}) == 1
    for count in counts if len(counts) > 2 else ():
        # 0/2 beside 0/1 and 0/1 may well be a third specimen.
        is_summary = (
            one_passage or not NODE_SPECIMEN.search(count.first.heading) or SAYS_TOTAL.search(count.first.wording)
        )
        if is_summary and whole == (2 * (count.positive or 0), 2 * (count.examined or 0)):
            return [count]
    return counts
