"""Draws the sentences to choose from: an even sample of a corpus's distinct wordings, in bounded memory."""

import hashlib
import heapq
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ocpipe.pipeline.document import Document
from ocpipe.pipeline.errors import OcpipeError
from ocpipe.pipeline.note import Note
from ocpipe.pipeline.pipeline import Pipeline
from ocpipe.typesystem import ctakes

LONGEST = 500  # characters; a longer sentence is usually a table or a whole form
_WORD = re.compile(r"[^\W\d_]+")


class Sentence(NamedTuple):
    note_id: str
    patient_id: str | None
    date: str | None
    note_type: str | None
    begin: int
    text: str


def sentences_of(notes: Iterable[Note], splitter: Pipeline, notices: Counter[str]) -> Iterator[Sentence]:
    for document in splitter.pipe(_readable(notes, notices)):
        identity = (document.note_id, document.patient_id, document.date, document.note_type)
        for span in document.select(ctakes.SENTENCE):
            if span.end - span.begin <= LONGEST:
                yield Sentence(*identity, span.begin, document.text[span.begin : span.end])


def draw_pool(sentences: Iterable[Sentence], size: int, seed: int, labelled: Iterable[str] = ()) -> list[Sentence]:
    """Keeps the wordings with the highest hashes, so that a copied sentence has no better chance than any other.

    Sentences that differ only in numbers, punctuation or letter case have one wording.
    """
    known = {_lot(text, seed) for text in ("", *labelled)}
    pool: dict[bytes, Sentence] = {}
    lots: list[bytes] = []
    for sentence in sentences:
        lot = _lot(sentence.text, seed)
        if lot not in pool and lot not in known:
            pool[lot] = sentence
            heapq.heappush(lots, lot)
            if len(lots) > size:
                del pool[heapq.heappop(lots)]
    return [pool[lot] for lot in sorted(lots)]


def _lot(text: str, seed: int) -> bytes:
    wording = " ".join(_WORD.findall(text.lower()))
    return hashlib.blake2b(f"{seed} {wording}".encode(), digest_size=8).digest()


def _readable(notes: Iterable[Note], notices: Counter[str]) -> Iterator[Document]:
    for note in notes:
        try:
            yield note.open()
        except OcpipeError:
            notices["Left out: a note that cannot be read; `ocpipe process` says why"] += 1
