"""Word vectors: trained on notes, or read from GloVe and word2vec files."""

import re
from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from sys import intern

import numpy as np
from numpy.typing import NDArray

from ocpipe.pipeline.errors import OcpipeError
from ocpipe.pipeline.tokens import tokenize
from ocpipe.pipeline.vector_files import read_vector_file
from ocpipe.pipeline.word2vec import train_word2vec

_YEAR = re.compile(r"(19|20)\d\d")
_DIGIT = re.compile(r"\d")
_COMMON_WORDS = 50_000


@dataclass(frozen=True)
class Vectors:
    words: list[str]
    table: NDArray[np.float32]


def normal_form(word: str) -> str:
    """The spelling under which a word's vector is kept: numbers of one shape share a vector."""
    if len(word) > 1 and word[0].isdigit():
        return "2000" if _YEAR.fullmatch(word) else _DIGIT.sub("0", word)
    return word.lower()


def normal_words(text: str) -> list[str]:
    tokens = tokenize(text)
    spans = zip(tokens.begins.tolist(), tokens.ends.tolist(), strict=True)
    return [intern(normal_form(text[begin:end])) for begin, end in spans]


def train_vectors(texts: Iterable[str], *, size: int = 100, seed: int = 0) -> Vectors:
    """Skip-gram vectors of the words that occur three times or more."""
    words, table = train_word2vec(
        map(normal_words, texts), size=size, min_count=3, epochs=8, seed=seed, sg=1, window=4, sample=2e-4
    )
    if not words:
        raise OcpipeError("These notes are too few to train word vectors on.")
    return Vectors(words, _standardized(table))


def _standardized(table: NDArray[np.float32]) -> NDArray[np.float32]:
    """Centred, and every number about 0.5 in size, so that one learning rate suits vectors of any origin."""
    centred = table - table.mean(0)
    sizes = np.sqrt(np.square(centred).mean(1, keepdims=True))
    return np.asarray(0.5 * centred / np.maximum(sizes, 1e-6), np.float32)


def read_vectors(path: Path, wanted: Container[str]) -> Vectors:
    """The first words of a GloVe or word2vec file, which are its commonest, and any later ones that are wanted."""
    found: dict[str, NDArray[np.float32]] = {}
    for word, vector in read_vector_file(path):
        form = normal_form(word)
        if form not in found and (len(found) < _COMMON_WORDS or form in wanted):
            found[form] = vector
    return Vectors(list(found), _standardized(np.stack(list(found.values()))))


def joined(sets: Sequence[Vectors]) -> Vectors:
    """Several sets side by side, with zeros where a set lacks a word."""
    rows = {word: row for row, word in enumerate(dict.fromkeys(word for vectors in sets for word in vectors.words))}
    tables = [np.zeros((len(rows), vectors.table.shape[1]), np.float32) for vectors in sets]
    for table, vectors in zip(tables, sets, strict=True):
        table[[rows[word] for word in vectors.words]] = vectors.table
    return Vectors(list(rows), np.hstack(tables))
