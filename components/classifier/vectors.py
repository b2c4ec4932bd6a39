"""Vectors for words and concepts: trained on the corpus, or read from a word2vec, GloVe or cui2vec file."""

import csv
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from ocpipe.components.classifier.inputs import Floats
from ocpipe.pipeline.errors import OcpipeError

# gensim ignores whatever comes after this many words of one text.
GENSIM_TEXT_LIMIT = 10_000
ROUNDING_NOISE = 1e-5


def random_vectors(count: int, size: int, seed: int) -> Floats:
    """Where vectors that are learned on the fly start: Keras's default."""
    return np.random.default_rng(seed).uniform(-0.05, 0.05, (count, size)).astype(np.float32)


def train_vectors(
    corpus: Sequence[list[str]], terms: Sequence[str], size: int, min_count: int, epochs: int, seed: int
) -> Floats:
    """Word2vec CBOW. It runs on one thread, since more would make every run differ."""
    from gensim.models import Word2Vec

    texts = [text[at : at + GENSIM_TEXT_LIMIT] for text in corpus for at in range(0, len(text), GENSIM_TEXT_LIMIT)]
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
    try:
        keys, vectors = _read_cui2vec(path) if path.suffix.lower() == ".csv" else _read_word2vec(path)
    except OSError as error:
        raise OcpipeError(f"Cannot read the vectors in {path}: {error.strerror or 'the file is damaged'}.") from None
    except (ValueError, EOFError, IndexError, csv.Error):
        raise OcpipeError(
            f"{path} is cut short, or is not a file of vectors: "
            "word2vec (text, or binary named .bin), GloVe or cui2vec (.csv)."
        ) from None
    # Files list frequent terms first, so of "Tumor" and "tumor" the earlier one is kept.
    return {key.lower(): position for position, key in reversed(list(enumerate(keys)))}, vectors


def _read_word2vec(path: Path) -> tuple[list[str], Any]:
    from gensim.models import KeyedVectors
    from gensim.utils import open as open_compressed

    with open_compressed(str(path), "rb") as file:
        first_line = file.readline().split()
    has_header = len(first_line) == 2 and all(part.isdigit() for part in first_line)
    if len(first_line) < 2:
        raise ValueError
    binary = ".bin" in path.suffixes
    loaded = KeyedVectors.load_word2vec_format(
        str(path), binary=binary, no_header=not has_header, unicode_errors="replace"
    )
    return [key or "" for key in loaded.index_to_key], loaded.vectors


def _read_cui2vec(path: Path) -> tuple[list[str], Any]:
    """A header row, then a CUI and its numbers on each row."""
    with path.open(encoding="utf-8-sig", newline="") as file:
        rows = filter(None, csv.reader(file))
        next(rows, None)
        vectors = {row[0]: np.array(row[1:], np.float32) for row in rows}
    return list(vectors), np.stack(list(vectors.values()))
