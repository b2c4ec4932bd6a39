"""Features. Each is a dataclass whose fields are its settings; `fit` sees training examples only."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import chain, repeat
from pathlib import Path
from typing import Protocol

import numpy as np
from scipy import sparse
from sklearn.decomposition import TruncatedSVD
from sklearn.preprocessing import normalize

from ocpipe.components.classifier.example import Example
from ocpipe.components.classifier.inputs import Floats, Sequences, Table, Vocabulary
from ocpipe.components.classifier.terms import TermKind
from ocpipe.components.classifier.vectors import random_vectors, read_vectors, train_vectors
from ocpipe.pipeline.errors import OcpipeError


class Feature(Protocol):
    def fit(self, examples: Sequence[Example], seed: int) -> None: ...

    def transform(self, examples: Sequence[Example]) -> Table | Sequences: ...


@dataclass
class Bag:
    """TF-IDF of terms, reduced by SVD if asked. A limit is a count of examples, or a share where it has a point."""

    terms: TermKind = "tokens"
    window: bool = False
    ngrams: int = 1
    min_df: int | float = 1
    max_df: int | float = 1.0
    log_counts: bool = False
    svd: int | None = None

    def __post_init__(self) -> None:
        if self.ngrams < 1 or min(self.min_df, self.max_df, self.svd or 0) < 0:
            raise OcpipeError("ngrams must be 1 or more, and no limit can be negative.")

    def fit(self, examples: Sequence[Example], seed: int) -> None:
        frequency = Counter(chain.from_iterable(self._counts(examples)))
        low, high = (limit if isinstance(limit, int) else limit * len(examples) for limit in (self.min_df, self.max_df))
        self.vocabulary = Vocabulary(sorted(term for term, count in frequency.items() if low <= count <= high))
        self.idf = np.log((1 + len(examples)) / (1 + np.array([frequency[term] for term in self.vocabulary.terms]))) + 1
        self.components: Floats | None = None
        if self.svd and len(self.vocabulary) > 1:
            size = min(self.svd, len(self.vocabulary) - 1, len(examples))
            self.components = TruncatedSVD(size, random_state=seed).fit(self._tfidf(examples)).components_

    def transform(self, examples: Sequence[Example]) -> Table:
        values = self._tfidf(examples)
        return Table(
            values if self.components is None else values @ self.components.T, self.vocabulary.terms, self.components
        )

    def _counts(self, examples: Sequence[Example]) -> list[Counter[str]]:
        return [example.counts(self.terms, self.window, self.ngrams) for example in examples]

    def _tfidf(self, examples: Sequence[Example]) -> sparse.csr_matrix:
        counts = self._counts(examples)
        columns = np.fromiter(map(self.vocabulary.positions.get, chain.from_iterable(counts), repeat(-1)), np.int32)
        amounts = np.fromiter(chain.from_iterable(count.values() for count in counts), np.float64)
        rows = np.repeat(np.arange(len(counts), dtype=np.int32), [len(count) for count in counts])
        known = columns >= 0
        weights = (1 + np.log(amounts[known]) if self.log_counts else amounts[known]) * self.idf[columns[known]]
        matrix = sparse.csr_matrix((weights, (rows[known], columns[known])), shape=(len(counts), len(self.vocabulary)))
        return normalize(matrix) if self.vocabulary else matrix


@dataclass
class Embedded:
    """The first terms in order, with their vectors.

    Each entry of `vectors` is a size, for word2vec trained on the whole notes of the training patients, or a
    file. A network chooses among them on its validation patients.
    """

    terms: TermKind = "tokens"
    window: bool = False
    length: int = 10_000
    min_count: int = 2
    vectors: list[int | Path] = field(default_factory=lambda: [100])
    word2vec_epochs: int = 10
    on_the_fly: bool = False

    def __post_init__(self) -> None:
        sizes = [size for size in self.vectors if isinstance(size, int)]
        if not self.vectors or min(self.length, self.word2vec_epochs, *sizes) < 1:
            raise OcpipeError("length, word2vec_epochs and each size must be 1 or more, and vectors cannot be empty.")

    def fit(self, examples: Sequence[Example], seed: int) -> None:
        corpus = [example.terms(self.terms) for example in examples]
        counts = Counter(chain.from_iterable(example.terms(self.terms, self.window) for example in examples))
        terms = sorted(term for term, count in counts.items() if count >= self.min_count)
        self.vocabulary = Vocabulary(["", *terms])
        self.embeddings: dict[str, Floats] = {}
        for source in self.vectors:
            if isinstance(source, Path):
                vectors = read_vectors(source, terms)
            elif self.on_the_fly:
                vectors = random_vectors(len(terms), source, seed)
            else:
                vectors = train_vectors(corpus, terms, source, self.min_count, self.word2vec_epochs, seed)
            self.embeddings[str(source)] = np.pad(vectors, ((1, 0), (0, 0)))

    def transform(self, examples: Sequence[Example]) -> Sequences:
        position = self.vocabulary.positions.get
        runs = (example.terms(self.terms, self.window)[: self.length] for example in examples)
        return Sequences(
            [np.fromiter(map(position, run, repeat(0)), np.int64) for run in runs], self.embeddings, self.on_the_fly
        )


@dataclass
class Values:
    """Summaries of the normalised values in the notes, such as the largest size. An absent one is -1.

    With `steps`, each becomes up to so many marks like "size_mm largest ≥ 21", which a linear model can use.
    """

    min_count: int = 5
    steps: int | None = None

    def __post_init__(self) -> None:
        if self.steps is not None and self.steps < 1:
            raise OcpipeError("steps must be 1 or more.")

    def fit(self, examples: Sequence[Example], seed: int) -> None:
        frequency = Counter(chain.from_iterable(example.numbers for example in examples))
        self.vocabulary = Vocabulary(sorted(name for name, count in frequency.items() if count >= self.min_count))
        marks = []
        for column, numbers in enumerate(self._numbers(examples).T if self.steps else []):
            bounds = np.quantile(numbers[~np.isnan(numbers)], np.linspace(0, 1, self.steps or 0), method="lower")
            marks += [(column, bound) for bound in np.unique(bounds) if (numbers >= bound).sum() >= self.min_count]
        self.columns, self.bounds = np.array([c for c, _ in marks], int), np.array([bound for _, bound in marks])

    def transform(self, examples: Sequence[Example]) -> Table:
        numbers = self._numbers(examples)
        if not self.steps:
            return Table(np.nan_to_num(numbers, nan=-1), self.vocabulary.terms)
        marks = sparse.csr_matrix(numbers[:, self.columns] >= self.bounds, dtype=float)
        names = [f"{self.vocabulary.terms[c]} ≥ {bound:g}" for c, bound in zip(self.columns, self.bounds, strict=True)]
        return Table(normalize(marks) if names else marks, names)

    def _numbers(self, examples: Sequence[Example]) -> Floats:
        numbers = np.full((len(examples), len(self.vocabulary)), np.nan, np.float32)
        for row, example in zip(numbers, examples, strict=True):
            for name, number in example.numbers.items():
                if (column := self.vocabulary.positions.get(name)) is not None:
                    row[column] = number
        return numbers


@dataclass
class Length:
    """How much was written and nothing of what: the baseline that shows whether length gives the label away."""

    def fit(self, examples: Sequence[Example], seed: int) -> None:
        """There is nothing to learn."""

    def transform(self, examples: Sequence[Example]) -> Table:
        sizes = np.log1p([(example.word_count, len(example.records)) for example in examples])
        return Table(sizes, ["number of words", "number of notes"])
