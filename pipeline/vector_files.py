"""Reads files of word or concept vectors: word2vec (text or binary), GloVe and cui2vec, also compressed."""

import csv
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ocpipe.pipeline.errors import OcpipeError

_WORD2VEC_HEADER = re.compile(r"(\d+) \d+\s*")


def read_vector_file(path: Path) -> Iterator[tuple[str, NDArray[np.float32]]]:
    """Each term with its vector, in the file's order, which puts frequent terms first."""
    size = 0
    try:
        for term, numbers in _rows(path):
            vector = np.array(numbers, np.float32)
            size = size or len(vector)
            if not size or len(vector) != size or not np.isfinite(vector).all():
                raise ValueError("not a vector like the first")
            yield term or "", vector
        if not size:
            raise ValueError("no vector")
    except OSError as error:
        raise OcpipeError(f"Cannot read the vectors in {path}: {error.strerror or 'the file is damaged'}.") from None
    except (ValueError, EOFError, csv.Error):
        raise OcpipeError(
            f"{path} is cut short, or holds no word vectors. "
            "Give word2vec (text, or binary named .bin), GloVe or cui2vec (.csv)."
        ) from None


def _rows(path: Path) -> Iterator[tuple[str, ArrayLike]]:
    from gensim.models import KeyedVectors
    from gensim.utils import open as open_compressed

    name, suffixes = str(path.resolve()), [suffix.lower() for suffix in path.suffixes]
    if ".bin" in suffixes:
        vectors = KeyedVectors.load_word2vec_format(name, binary=True, unicode_errors="replace")
        yield from zip(vectors.index_to_key, vectors.vectors, strict=True)
        return
    with open_compressed(name, encoding="utf-8-sig", errors="replace") as file:
        lines = filter(str.strip, file)
        if ".csv" in suffixes:
            next(lines, None)  # cui2vec's header
            yield from ((term, numbers) for term, *numbers in csv.reader(lines))
        else:
            yield from _text_rows(lines)


def _text_rows(lines: Iterable[str]) -> Iterator[tuple[str, ArrayLike]]:
    size = still_due = 0
    for line in lines:
        if not size and (header := _WORD2VEC_HEADER.fullmatch(line)):
            still_due = int(header[1])
            continue
        still_due -= 1
        size = size or len(line.split()) - 1
        word, *numbers = line.rsplit(maxsplit=size)  # from the right: some of GloVe's words hold spaces
        if len(numbers) == size or not line[0].isspace():  # a vector for a space is no fault
            yield word, numbers
    if still_due > 0:
        raise EOFError
