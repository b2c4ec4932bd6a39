"""A bag of words, concepts or findings."""

from itertools import repeat

import numpy as np
from scipy import sparse
from sklearn.decomposition import TruncatedSVD
from sklearn.preprocessing import normalize

from ocpipe.components.classifier.arrays import Floats
from ocpipe.components.classifier.cohort.corpus import Corpus, Counts
from ocpipe.components.classifier.features.inputs import Table, Vocabulary
from ocpipe.components.classifier.study.features import BagSettings


class Bag:
    """TF-IDF as scikit-learn computes it, reduced by SVD if asked, from counts that all splits share."""

    def __init__(self, settings: BagSettings, training: Corpus, seed: int) -> None:
        self.settings = settings
        terms, matrix = self._counts(training)
        frequency = matrix.getnnz(axis=0)
        low, high = (_as_count(limit, len(training)) for limit in (settings.min_df, settings.max_df))
        # A term that no training example has came from the others.
        kept = sorted(np.flatnonzero((max(low, 1) <= frequency) & (frequency <= high)).tolist(), key=terms.__getitem__)
        self.vocabulary = Vocabulary(terms[column] for column in kept)
        self.idf = np.log((1 + len(training)) / (1 + frequency[kept])) + 1
        self.components: Floats | None = None
        if settings.svd and len(kept) > 1:
            reducer = TruncatedSVD(min(settings.svd, len(kept) - 1, len(training)), random_state=seed)
            self.components = reducer.fit(self._tfidf(training)).components_

    def transform(self, corpus: Corpus) -> Table:
        values = self._tfidf(corpus)
        if self.components is not None:
            values = values @ self.components.T
        return Table(values, self.vocabulary.terms, self.components)

    def _counts(self, corpus: Corpus) -> Counts:
        return corpus.counts(self.settings.terms, self.settings.window, self.settings.ngrams)

    def _tfidf(self, corpus: Corpus) -> sparse.csr_matrix:
        terms, counts = self._counts(corpus)
        positions = np.fromiter(map(self.vocabulary.positions.get, terms, repeat(-1)), np.int32)
        known = np.flatnonzero(positions >= 0)
        counts = counts[:, known]
        columns = positions[known][counts.indices]
        weights = (1 + np.log(counts.data) if self.settings.log_counts else counts.data) * self.idf[columns]
        matrix = sparse.csr_matrix((weights, columns, counts.indptr), shape=(len(corpus), len(self.vocabulary)))
        matrix.sort_indices()
        return normalize(matrix, copy=False) if self.vocabulary else matrix


def _as_count(limit: int | float, examples: int) -> float:
    return limit if isinstance(limit, int) else limit * examples
