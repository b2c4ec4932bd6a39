"""Vectors for words and concepts: trained on the corpus, or read from a word2vec, GloVe or cui2vec file."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np

from ocpipe.components.classifier.inputs import Floats
from ocpipe.pipeline.errors import OcpipeError
from ocpipe.pipeline.vector_files import read_vector_file

ROUNDING_NOISE = 1e-5


def random_vectors(count: int, size: int, seed: int) -> Floats:
    """Where vectors that are learned on the fly start: Keras's default."""
    return np.random.default_rng(seed).uniform(-0.05, 0.05, (count, size)).astype(np.float32)


def train_vectors(
    corpus: Sequence[list[str]], terms: Sequence[str], size: int, min_count: int, epochs: int, seed: int
) -> Floats:
    """Word2vec CBOW. It runs on one thread, since more would make every run differ."""
    from gensim.models import Word2Vec
    from gensim.models.word2vec import MAX_WORDS_IN_BATCH

    # gensim ignores whatever comes after this many words of one text.
    texts = [text[at : at + MAX_WORDS_IN_BATCH] for text in corpus for at in range(0, len(text), MAX_WORDS_IN_BATCH)]
    model = Word2Vec(vector_size=size, sg=0, min_count=min_count, seed=seed, workers=1)
    model.build_vocab(texts)
    if len(model.wv):
        model.train(texts, total_examples=len(texts), epochs=epochs)
    return _whitened(model.wv.key_to_index, model.wv.vectors, terms)


def read_vectors(path: Path, terms: Sequence[str]) -> Floats:
    positions, vectors = _read_file(path, path.stat().st_mtime_ns if path.is_file() else 0)
    if terms and not any(term.lower() in positions for term in terms):
        raise OcpipeError(f"{path} has a vector for none of the {len(terms)} terms. Is it a file of words, or of CUIs?")
    return _whitened(positions, vectors, [term.lower() for term in terms])


def _whitened(positions: dict[str, int], vectors: Floats, terms: Sequence[str]) -> Floats:
    """A row for each term, and zeros for an unknown one.

    The vectors are centred and turned so that every direction has unit variance. Those of a small corpus nearly all
    point one way, and a network learns little from them as they are.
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
    terms, vectors = zip(*read_vector_file(path), strict=True)
    # Files list frequent terms first, so of "Tumor" and "tumor" the earlier one is kept.
    return {term.lower(): position for position, term in reversed(list(enumerate(terms)))}, np.stack(vectors)
