"""Which tokens of a document the encoder reads together, as one line."""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ocpipe.pipeline.document import Document
from ocpipe.pipeline.tokens import tokens_of
from ocpipe.typesystem import ctakes

_LONGEST = 512  # tokens; a longer sentence is read in pieces
_TOKENS_AT_ONCE = 80_000


class Stretch(NamedTuple):
    document: Document
    span: range


def stretches_around(document: Document, positions: NDArray[np.intp]) -> list[Stretch]:
    """For each token position, its sentence, with any heading or field name that leads into it."""
    if not len(positions):
        return []
    cuts = stretch_bounds(document)
    after = cuts.searchsorted(positions, "right")
    starts = positions - (positions - cuts[after - 1]) % _LONGEST
    stops = np.minimum(starts + _LONGEST, cuts[after])
    return [Stretch(document, span) for span in map(range, starts.tolist(), stops.tolist())]


def stretch_bounds(document: Document) -> NDArray[np.intp]:
    """Returns the token positions at which stretches start, and the one past the last token, some twice."""
    if "sentence cuts" not in document.cache:
        sentences, text = document.select(ctakes.SENTENCE), document.text
        ends = [
            sentence.end
            for sentence, following in pairwise(sentences)
            if not text.endswith(":", 0, sentence.end) or text[sentence.end : following.begin].strip()
        ]
        offsets = sorted([0, *ends, *(last.end for last in sentences[-1:]), len(text)])
        document.cache["sentence cuts"] = tokens_of(document).begins.searchsorted(offsets)
    cuts: NDArray[np.intp] = document.cache["sentence cuts"]
    return cuts


def in_chunks(stretches: Iterable[Stretch]) -> Iterator[list[Stretch]]:
    """So that the memory for the encoder's states is bounded, however long a note is."""
    chunk: list[Stretch] = []
    size = 0
    for stretch in stretches:
        chunk.append(stretch)
        size += len(stretch.span)
        if size >= _TOKENS_AT_ONCE:
            yield chunk
            chunk, size = [], 0
    if chunk:
        yield chunk
