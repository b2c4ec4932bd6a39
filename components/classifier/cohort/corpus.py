"""The terms of some examples, read once however many splits and models use them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from copy import copy
from itertools import count
from typing import NamedTuple, Self

import numpy as np
from scipy import sparse

from ocpipe.components.classifier.arrays import Integers
from ocpipe.components.classifier.cohort.examples import Example
from ocpipe.components.classifier.cohort.terms import read_terms
from ocpipe.components.classifier.study.features import TermKind


class Counts(NamedTuple):
    """A document-term matrix. For a part of a corpus, the terms of the other examples have columns of zeros."""

    terms: list[str]
    matrix: sparse.csr_matrix


class Corpus:
    def __init__(self, examples: Sequence[Example]) -> None:
        self._whole = examples
        self._rows: Integers = np.arange(len(examples))
        self._sequences: dict[tuple[TermKind, bool, int | None], list[list[str]]] = {}
        self._counts: dict[tuple[TermKind, bool, int], Counts] = {}

    def __len__(self) -> int:
        return len(self._rows)

    def __iter__(self) -> Iterator[Example]:
        return (self._whole[row] for row in self._rows)

    def take(self, rows: Integers) -> Self:
        """Returns a corpus of those examples, which shares this one's cache of terms."""
        part = copy(self)
        part._rows = self._rows[rows]
        return part

    def sequences(self, kind: TermKind, window: bool = False, note_length: int | None = None) -> list[list[str]]:
        """Returns each example's terms in order: all of them, or the first `note_length` of each note."""
        if (key := (kind, window, note_length)) not in self._sequences:
            self._sequences[key] = [
                [term for note in example.notes for term in read_terms(note, kind, window)[:note_length]]
                for example in self._whole
            ]
        return [self._sequences[key][row] for row in self._rows]

    def counts(self, kind: TermKind, window: bool, ngrams: int) -> Counts:
        """Counts the n-grams of up to `ngrams` terms in each example."""
        if (key := (kind, window, ngrams)) not in self._counts:
            self._counts[key] = self._count(*key)
        terms, matrix = self._counts[key]
        return Counts(terms, matrix[self._rows])

    def _count(self, kind: TermKind, window: bool, ngrams: int) -> Counts:
        numbers: defaultdict[str, int] = defaultdict(count().__next__)
        rows = [np.fromiter(map(numbers.__getitem__, _ngrams(e, kind, window, ngrams)), np.int32) for e in self._whole]
        columns, starts = np.concatenate(rows), np.cumsum([0, *map(len, rows)])
        matrix = sparse.csr_matrix((np.ones_like(columns), columns, starts), shape=(len(rows), len(numbers)))
        matrix.sum_duplicates()
        return Counts(list(numbers), matrix)


def _ngrams(example: Example, kind: TermKind, window: bool, longest: int) -> list[str]:
    """Returns the example's n-grams up to that length. None crosses from one note to the next."""
    found = []
    for note in example.notes:
        terms = read_terms(note, kind, window)
        found += terms
        for size in range(2, longest + 1):
            found += map(" ".join, zip(*(terms[start:] for start in range(size)), strict=False))
    return found
