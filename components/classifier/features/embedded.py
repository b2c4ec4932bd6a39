"""Terms in order, with vectors: trained on the corpus, or read from a word2vec, GloVe or cui2vec file."""

from collections import Counter
from collections.abc import Sequence
from functools import cache
from itertools import chain, repeat
from pathlib import Path

import numpy as np

from ocpipe.components.classifier.arrays import Floats
from ocpipe.components.classifier.cohort.corpus import Corpus
from ocpipe.components.classifier.cohort.terms import NO_KEYWORD
from ocpipe.components.classifier.features.inputs import Sequences, Vocabulary
from ocpipe.components.classifier.study.features import EmbeddedSettings
from ocpipe.pipeline.errors import OcpipeError
from ocpipe.pipeline.vector_files import read_vector_file
from ocpipe.pipeline.word2vec import train_word2vec

KERAS_START = 0.05  # vectors that are learned on the fly start within this of zero
ROUNDING_NOISE = 1e-5


class Embedded:
    """The first terms of each note, and an embedding matrix for each of the settings' `vectors`."""

    # Only a model of format 1 has this limit on all of a patient's notes together.
    total_length: int | None = None

    def __init__(self, settings: EmbeddedSettings, training: Corpus, seed: int) -> None:
        # Not the settings whole: a stored model must not depend on the files that they name.
        self.terms, self.window, self.length = settings.terms, settings.window, settings.length
        self.trainable = settings.on_the_fly
        counts = Counter(chain.from_iterable(training.sequences(self.terms, self.window)))
        terms = sorted(term for term, count in counts.items() if count >= settings.min_count)
        self.vocabulary = Vocabulary(["", *terms])
        self.embeddings = {
            str(source): np.pad(_vectors(source, terms, settings, training, seed), ((1, 0), (0, 0)))
            for source in settings.vectors
        }
        # No text holds the mark, so no source has a vector for it, and zeros would make it look like padding.
        if not self.trainable and (mark := self.vocabulary.positions.get(NO_KEYWORD)):
            for embedding in self.embeddings.values():
                embedding[mark] = 1

    def transform(self, corpus: Corpus) -> Sequences:
        position = self.vocabulary.positions.get
        runs = (terms[: self.total_length] for terms in corpus.sequences(self.terms, self.window, self.length))
        ids = [np.fromiter(map(position, run, repeat(0)), np.int64) for run in runs]
        return Sequences(ids, self.embeddings, self.trainable)


def _vectors(source: int | Path, terms: list[str], settings: EmbeddedSettings, training: Corpus, seed: int) -> Floats:
    if isinstance(source, Path):
        return read_vectors(source, terms)
    if settings.on_the_fly:
        return np.random.default_rng(seed).uniform(-KERAS_START, KERAS_START, (len(terms), source)).astype(np.float32)
    whole_notes = training.sequences(settings.terms)
    known, vectors = train_word2vec(
        whole_notes, size=source, min_count=settings.min_count, epochs=settings.word2vec_epochs, seed=seed
    )
    return _whitened(Vocabulary(known).positions, vectors, terms)


def read_vectors(path: Path, terms: Sequence[str]) -> Floats:
    positions, vectors = _read_file(path, path.stat().st_mtime_ns)
    if terms and not any(term.lower() in positions for term in terms):
        raise OcpipeError(f"{path} has a vector for none of the {len(terms)} terms. Is it a file of words, or of CUIs?")
    return _whitened(positions, vectors, [term.lower() for term in terms])


def _whitened(positions: dict[str, int], vectors: Floats, terms: Sequence[str]) -> Floats:
    """Returns a whitened vector for each term, and zeros for an unknown one.

    Whitening centres the vectors and gives every direction unit variance. Those of a small corpus nearly all point one
    way, and a network learns little from them as they are.
    """
    rows = np.array([positions.get(term, -1) for term in terms], int)
    result = np.zeros((len(terms), vectors.shape[1]), np.float32)
    if len(known := vectors[rows[rows >= 0]]):
        coordinates, spreads, _ = np.linalg.svd(known - known.mean(axis=0), full_matrices=False)
        rank = int((spreads > spreads[0] * ROUNDING_NOISE).sum())
        result[rows >= 0, :rank] = coordinates[:, :rank] * np.sqrt(len(known))
    return result


@cache
def _read_file(path: Path, modified: int) -> tuple[dict[str, int], Floats]:
    """Reads a file of vectors once, since every split asks for it and it may take minutes."""
    terms, vectors = zip(*read_vector_file(path), strict=True)
    # Files list frequent terms first, so of "Tumor" and "tumor" the earlier one is kept.
    return {term.lower(): position for position, term in reversed(list(enumerate(terms)))}, np.stack(vectors)
