"""What is assessed, and what has been found about it."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from enum import Enum, auto
from functools import lru_cache
from operator import attrgetter
from typing import NamedTuple

from ocpipe.components.assertion.sentence import Mark, Sentence
from ocpipe.pipeline.document import Annotation
from ocpipe.pipeline.spans import Span
from ocpipe.typesystem import ctakes, own

Verdict = dict[str, Span]  # each attribute that holds, with the cue that says so
NO_CUE = (0, 0)
MAX_NEIGHBOURS = 12  # targets that a cue reaches by standing next to the first of them


class Kind(Enum):
    SITE = auto()
    PROCEDURE = auto()
    DRUG = auto()
    DISORDER = auto()
    RESULT = auto()  # a value that holds its own polarity: "ER negative"
    MEASURE = auto()  # any other value, and no item of the list in "grade 3, 2 cm, ER negative"
    OTHER = auto()
    MARKED = auto()  # a span that a person or another tool marked, of no known concept


_KINDS = {
    ctakes.ANATOMICAL_SITE_MENTION: Kind.SITE,
    ctakes.PROCEDURE_MENTION: Kind.PROCEDURE,
    ctakes.MEDICATION_MENTION: Kind.DRUG,
    ctakes.DISEASE_DISORDER_MENTION: Kind.DISORDER,
    own.VALUE: Kind.MEASURE,
}


def kind_of(annotation: Annotation) -> Kind:
    name = annotation.type.name
    if name == own.FRAME:
        return Kind.PROCEDURE if "PROCEDURE" in (annotation.frame or "") else Kind.DISORDER
    if annotation.polarity:
        return Kind.RESULT
    return _kind_of_label(annotation.label) if name == own.SPAN else _KINDS.get(name, Kind.OTHER)


@lru_cache(maxsize=1000)
def _kind_of_label(label: str | None) -> Kind:
    """For a span from brat or spaCy, whose label may be "Medication", "CHEMICAL" or "Therapeutic_procedure"."""
    if re.search("(?i)drug|medication|chemical", label or ""):
        return Kind.DRUG
    return Kind.PROCEDURE if re.search("(?i)procedure|treatment|therap|surgery", label or "") else Kind.MARKED


class NoteTargets:
    """The annotations to assess, in order of their begin. `verdicts` are by the `id` of an annotation."""

    def __init__(self, annotations: list[Annotation]) -> None:
        self.annotations = annotations
        self.begins = list(map(attrgetter("begin"), annotations))
        self.verdicts: defaultdict[int, Verdict] = defaultdict(dict)

    def between(self, begin: int, end: int) -> list[Annotation]:
        return self.annotations[bisect_left(self.begins, begin) : bisect_left(self.begins, end)]

    def verdict(self, annotation: Annotation) -> Verdict:
        return self.verdicts[id(annotation)]


class Target(NamedTuple):
    """An annotation to assess, as words of its sentence."""

    first: int
    stop: int
    kind: Kind
    verdict: Verdict


class SentenceTargets:
    """The targets of one sentence, in order of their first word."""

    __slots__ = ("all", "firsts")

    def __init__(self, sentence: Sentence, annotations: list[Annotation], verdicts: defaultdict[int, Verdict]) -> None:
        begins, ends = sentence.begins, sentence.ends
        self.all: list[Target] = []
        self.firsts: list[int] = []
        for each in annotations:  # this runs for most mentions, so `Sentence.words_of` and `Target()` are spelled out
            first, stop = bisect_right(ends, each.begin), bisect_left(begins, each.end)
            self.firsts.append(first)
            self.all.append(tuple.__new__(Target, (first, stop, kind_of(each), verdicts[id(each)])))

    def starting_in(self, first: int, stop: int) -> list[Target]:
        return self.all[bisect_left(self.firsts, first) : bisect_left(self.firsts, stop)]

    def before(self, cue: Mark) -> list[Target]:
        """The nearest first."""
        stop = bisect_left(self.firsts, cue.first)
        nearest = [target for target in self.all[max(stop - MAX_NEIGHBOURS, 0) : stop] if target.stop <= cue.first]
        return sorted(nearest, key=attrgetter("stop"), reverse=True)

    def after(self, cue: Mark) -> list[Target]:
        """The nearest first."""
        start = bisect_left(self.firsts, cue.stop)
        return self.all[start : start + MAX_NEIGHBOURS]
