"""Reads files of word or concept vectors: word2vec (text or binary), GloVe and cui2vec, also gzipped."""

import csv
import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ocpipe.pipeline.errors import OcpipeError
from ocpipe.pipeline.formats.tables.lines import read_lines

_WORD2VEC_HEADER = re.compile(r"\s*(?P<count>\d+)\s+\d+\s*")  # "400000 300"
_FRACTION = re.compile(r"\d\.\d|\de-\d")  # "0.25" or "1e-05", which no column is named
_KINDS = "Give word2vec (text, or binary named .bin), GloVe, or a .csv with commas and decimal points, as cui2vec is."

_Rows = Iterator[tuple[str, ArrayLike]]


def read_vector_file(path: Path) -> Iterator[tuple[str, NDArray[np.float32]]]:
    """Each term with its vector, in the file's order, which puts frequent terms first."""
    size = count = 0
    try:
        for term, numbers in _rows(path):
            vector = np.array(numbers, np.float32)
            size = size or len(vector)
            if not size or len(vector) != size or not np.isfinite(vector).all():
                raise ValueError("not a vector like the first")
            count += 1
            yield term, vector
        if not count:
            raise ValueError("no vector")
    except OSError as error:
        raise OcpipeError(f"Cannot read the vectors in {path}: {error.strerror or 'the file is damaged'}.") from None
    except (ValueError, EOFError, csv.Error):
        if count:
            fault = f"vector {count + 1:,} is missing, or is not a term and {size} numbers"
            raise OcpipeError(f"{path} is cut short or damaged: {fault}.") from None
        raise OcpipeError(f"{path} is cut short, or holds no word vectors. {_KINDS}") from None


def _rows(path: Path) -> _Rows:
    name = path.name.lower().removesuffix(".gz")
    if name.endswith(".bin"):
        return _binary_rows(path)
    lines = filter(str.strip, read_lines(path, encoding=None))
    return _csv_rows(lines) if name.endswith(".csv") else _text_rows(lines)


def _binary_rows(path: Path) -> _Rows:
    from gensim.models import KeyedVectors

    vectors = KeyedVectors.load_word2vec_format(str(path.resolve()), binary=True, unicode_errors="replace")
    for term, vector in zip(vectors.index_to_key, vectors.vectors, strict=True):
        yield term or "", vector  # gensim leaves None in place of a repeated term


def _csv_rows(lines: Iterator[str]) -> _Rows:
    rows = (row for row in csv.reader(lines) if any(row))
    for number, (term, *numbers) in enumerate(rows):
        is_header = number == 0 and not any(map(_FRACTION.search, numbers))
        if not is_header:
            yield term.strip(), numbers


def _text_rows(lines: Iterator[str]) -> _Rows:
    size = still_due = 0
    for line in lines:
        if not size and (header := _WORD2VEC_HEADER.fullmatch(line)):
            still_due = int(header["count"])
            continue
        still_due -= 1
        size = size or len(line.split()) - 1
        word, *numbers = line.rsplit(maxsplit=size)  # from the right: some of GloVe's words hold spaces
        if len(numbers) == size or not line[0].isspace():  # a vector for a space is no fault
            yield word.strip(), numbers
    if still_due > 0:
        raise EOFError
