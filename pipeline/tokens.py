"""A note's tokens, as arrays, from spaCy's tokenizer set up for clinical text."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray
from spacy.attrs import IDX, IS_SPACE, LENGTH, ORTH
from spacy.tokenizer import Tokenizer
from spacy.vocab import Vocab

from ocpipe.pipeline.text_files import encodable

if TYPE_CHECKING:
    from ocpipe.pipeline.document import Document

# Clinical text glues values to words, so every change of kind is a boundary:
# "pT2N0, 1.5x2cm" is  pT 2 N 0 , 1.5 x 2 cm
_LETTERS = r"[^\W\d_](?:[^\W\d_]|[\u0300-\u036f])*"  # with any combining accents
_NUMBER = r"\d+(?:\.\d+)?"
_RULED_LINE = r"_{2,}|-{3,}|={3,}|\*{3,}|\.{3,}"
_TOKEN = re.compile(rf"{_LETTERS}|{_NUMBER}|{_RULED_LINE}|\S")

# spaCy never forgets a word, so the tokenizer is replaced when it has seen this many.
_MOST_REMEMBERED = 100_000


@dataclass(frozen=True)
class Tokens:
    """Offsets of the tokens, white space left out. Tokens with the same text have the same key."""

    begins: NDArray[np.int64]
    ends: NDArray[np.int64]
    keys: NDArray[np.int64]

    def __len__(self) -> int:
        return len(self.begins)

    def covering(self, begin: int, end: int) -> range:
        """The positions of the tokens that overlap a span of text."""
        first = int(self.ends.searchsorted(begin, "right"))
        return range(first, max(first, int(self.begins.searchsorted(end))))

    def offsets(self, span: range, first: int = 0) -> tuple[int, int]:
        """The begin and end in the text of a span of tokens, whose positions count from the token `first`."""
        return self.begins.item(first + span.start), self.ends.item(first + span.stop - 1)


def tokens_of(document: Document) -> Tokens:
    """The document's tokens, computed once."""
    if "tokens" not in document.cache:
        document.cache["tokens"] = tokenize(document.text)
    tokens: Tokens = document.cache["tokens"]
    return tokens


def tokenize(text: str) -> Tokens:
    if len(_tokenizer().vocab) > _MOST_REMEMBERED:
        _tokenizer.cache_clear()
    try:
        doc = _tokenizer()(text)
    except UnicodeEncodeError:  # spaCy hashes UTF-8, which has no half of a surrogate pair
        doc = _tokenizer()(encodable(text))
    table = doc.to_array([IDX, LENGTH, ORTH, IS_SPACE]).view(np.int64)
    begins, lengths, keys, _ = table[table[:, 3] == 0].T.copy()
    return Tokens(begins, begins + lengths, keys)


@cache
def _tokenizer() -> Tokenizer:
    vocab = Vocab(lex_attr_getters={IS_SPACE: str.isspace})
    return Tokenizer(vocab, infix_finditer=_TOKEN.finditer, max_cache_size=_MOST_REMEMBERED)
