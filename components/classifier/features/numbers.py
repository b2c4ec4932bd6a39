"""The numbers that notes state, and how long the notes are."""

from collections import Counter
from itertools import chain

import numpy as np
from scipy import sparse
from sklearn.preprocessing import normalize

from ocpipe.components.classifier.arrays import Floats
from ocpipe.components.classifier.cohort.corpus import Corpus
from ocpipe.components.classifier.features.inputs import Table, Vocabulary
from ocpipe.components.classifier.study.features import LengthSettings, ValuesSettings


class Values:
    """Summaries of the normalised values in the notes, such as the largest size. An absent one is -1.

    With `steps`, each becomes up to so many marks like "size_mm largest ≥ 21", which a linear model can use.
    """

    def __init__(self, settings: ValuesSettings, training: Corpus, seed: int) -> None:
        self.settings = settings
        frequency = Counter(chain.from_iterable(example.numbers for example in training))
        self.vocabulary = Vocabulary(sorted(name for name, count in frequency.items() if count >= settings.min_count))
        columns, bounds = [], []
        if settings.steps:
            for column, numbers in enumerate(self._numbers(training).T):
                stated = numbers[~np.isnan(numbers)]
                for bound in np.unique(np.quantile(stated, np.linspace(0, 1, settings.steps), method="lower")):
                    if (stated >= bound).sum() >= settings.min_count:
                        columns.append(column)
                        bounds.append(bound)
        self.columns, self.bounds = np.array(columns, int), np.array(bounds)

    def transform(self, corpus: Corpus) -> Table:
        numbers = self._numbers(corpus)
        if not self.settings.steps:
            return Table(np.nan_to_num(numbers, nan=-1), self.vocabulary.terms)
        marks = sparse.csr_matrix(numbers[:, self.columns] >= self.bounds, dtype=float)
        names = [f"{self.vocabulary.terms[c]} ≥ {bound:g}" for c, bound in zip(self.columns, self.bounds, strict=True)]
        return Table(normalize(marks) if names else marks, names)

    def _numbers(self, corpus: Corpus) -> Floats:
        numbers = np.full((len(corpus), len(self.vocabulary)), np.nan, np.float32)
        for row, example in zip(numbers, corpus, strict=True):
            for name, number in example.numbers.items():
                if (column := self.vocabulary.positions.get(name)) is not None:
                    row[column] = number
        return numbers


class Length:
    """The numbers of words and of notes. As a baseline, they show whether length gives the label away."""

    def __init__(self, settings: LengthSettings, training: Corpus, seed: int) -> None:
        """There is nothing to learn."""

    def transform(self, corpus: Corpus) -> Table:
        sizes = np.log1p([(example.word_count, len(example.notes)) for example in corpus])
        return Table(sizes, ["number of words", "number of notes"])
