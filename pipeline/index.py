"""The index of one type in a CAS."""

from bisect import bisect_left, bisect_right, insort
from collections.abc import Callable, Iterable, Iterator
from operator import attrgetter
from typing import Any

from cassis.typesystem import is_annotation

_BY_SPAN: Callable[[Any], Any] = attrgetter("begin", "end", "xmiID")
_BY_ID = attrgetter("xmiID")


class Index:
    """Stands in for cassis's SortedKeyList, in the same order, but sorts only when it is read.

    Annotators add in bulk and mostly in order; keeping a list sorted costs more than making the annotations.
    """

    __slots__ = ("_new", "_sorted", "add", "update")

    def __init__(self) -> None:
        self._sorted: list[Any] = []
        self._new: list[Any] = []
        self.add: Callable[[Any], None] = self._new.append
        self.update: Callable[[Iterable[Any]], None] = self._new.extend

    def __len__(self) -> int:
        return len(self._sorted) + len(self._new)

    def __iter__(self) -> Iterator[Any]:
        return iter(self._in_order())

    def __getitem__(self, where: slice) -> list[Any]:
        return self._in_order()[where]

    def remove(self, structure: Any) -> None:
        structures, key = self._in_order(), _key_for(structure)
        position = bisect_left(structures, key(structure), key=key)
        if position == len(structures) or structures[position] is not structure:
            raise ValueError("The feature structure is not in the index.")
        del structures[position]

    def bisect_key_left(self, span: tuple[int, int]) -> int:
        return bisect_left(self._in_order(), span, key=_BY_SPAN)

    def bisect_key_right(self, span: tuple[int, int]) -> int:
        return bisect_right(self._in_order(), span, key=_BY_SPAN)

    def _in_order(self) -> list[Any]:
        if len(self._new) == 1:  # so that adding and removing by turns does not sort everything each time
            insort(self._sorted, self._new[0], key=_key_for(self._new[0]))
        elif self._new:
            self._sorted += self._new
            self._sorted.sort(key=_key_for(self._new[0]))
        self._new.clear()
        return self._sorted


def _key_for(structure: Any) -> Callable[[Any], Any]:
    return _BY_SPAN if is_annotation(structure) else _BY_ID
