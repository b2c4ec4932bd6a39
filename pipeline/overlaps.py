"""Finds the annotations that overlap another."""

from bisect import bisect_left, bisect_right
from itertools import accumulate

from ocpipe.pipeline.document import Annotation


class Overlaps:
    """Takes annotations in the order of the text."""

    def __init__(self, annotations: list[Annotation]) -> None:
        self._annotations = annotations
        self._begins = [annotation.begin for annotation in annotations]
        self._furthest = list(accumulate([annotation.end for annotation in annotations], max))

    def over(self, other: Annotation) -> list[Annotation]:
        return self.between(other.begin, other.end)

    def between(self, begin: int, end: int) -> list[Annotation]:
        near = self._annotations[bisect_right(self._furthest, begin) : bisect_left(self._begins, end)]
        return [annotation for annotation in near if annotation.end > begin]
