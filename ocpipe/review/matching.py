"""Pairs the frames that were said with the gold ones of the same text."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from ocpipe.components.frames.passage import Frame, Passage


class Mark(NamedTuple):
    """A trigger, labelled with its frame, or an element, labelled with its role."""

    begin: int
    end: int
    label: str


Marks = dict[Mark, set[Mark]]


@dataclass(frozen=True)
class Trial:
    """A gold passage, and the frames that a model or a second reviewer has in it."""

    gold: Passage
    said: tuple[Frame, ...]


class Verdict(NamedTuple):
    """One trigger, trigger with its modality, or element: in the gold, among the said, or matched in both."""

    of: str
    frame: str
    role: str
    gold: bool
    said: bool


def marks_of(frames: Iterable[Frame]) -> Marks:
    """Each trigger's elements. What is labelled twice counts once."""
    marks: Marks = {}
    for frame in frames:
        elements = marks.setdefault(Mark(frame.begin, frame.end, frame.frame), set())
        elements.update(Mark(element.begin, element.end, element.role) for element in frame.elements)
    return marks


def judge(gold: Marks, said: Marks, overlapping: bool) -> Iterator[Verdict]:
    """An element is right only if its trigger is."""
    for gold_trigger, said_trigger in align(gold, said, overlapping):
        frame = _label(gold_trigger, said_trigger)
        yield Verdict("triggers", frame, "", gold_trigger is not None, said_trigger is not None)
        elements = (gold[gold_trigger] if gold_trigger else (), said[said_trigger] if said_trigger else ())
        for gold_element, said_element in align(*elements, overlapping):
            role = _label(gold_element, said_element)
            yield Verdict("elements", frame, role, gold_element is not None, said_element is not None)


def modality_marks(frames: Iterable[Frame]) -> set[Mark]:
    """Returns the events' triggers, each labelled with its type and modality, such as "recurrence denied"."""
    return {Mark(frame.begin, frame.end, f"{frame.frame} {frame.modality}") for frame in frames if frame.modality}


def judge_modalities(gold: set[Mark], said: set[Mark], overlapping: bool) -> Iterator[Verdict]:
    for pair in align(gold, said, overlapping):
        yield Verdict("with modality", _label(*pair).rpartition(" ")[0], "", pair[0] is not None, pair[1] is not None)


def align(gold: Collection[Mark], said: Collection[Mark], overlapping: bool) -> list[tuple[Mark | None, Mark | None]]:
    """Every mark once, with its partner of the same label or with None. Exact partners are taken first."""
    pairs = [(mark, mark) for mark in gold if mark in said]
    gold_left, said_left = set(gold).difference(said), set(said).difference(gold)
    if overlapping and gold_left and said_left:
        by_label: defaultdict[str, tuple[list[Mark], list[Mark]]] = defaultdict(lambda: ([], []))
        for side, marks in enumerate((gold_left, said_left)):
            for mark in marks:
                by_label[mark.label][side].append(mark)
        for sides in by_label.values():
            pairs += take_overlapping(*sides)
        gold_left.difference_update(pair[0] for pair in pairs)
        said_left.difference_update(pair[1] for pair in pairs)
    return [*pairs, *((mark, None) for mark in gold_left), *((None, mark) for mark in said_left)]


def take_overlapping(gold: Iterable[Mark], said: Iterable[Mark]) -> Iterator[tuple[Mark, Mark]]:
    """One to one, from the left, whatever the labels: a long span does not earn two short ones."""
    left, right = sorted(gold, reverse=True), sorted(said, reverse=True)
    while left and right:
        if left[-1].end <= right[-1].begin:
            left.pop()
        elif right[-1].end <= left[-1].begin:
            right.pop()
        else:
            yield left.pop(), right.pop()


def _label(first: Mark | None, second: Mark | None) -> str:
    mark = first or second
    assert mark is not None
    return mark.label
