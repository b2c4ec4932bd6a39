"""The ways to read one note's record as a list of terms. Nothing here is fitted, so nothing here can leak."""

import re
import sys
from collections.abc import Callable
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, Literal

import snowballstemmer
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from ocpipe.components.classifier.findings import finding_terms
from ocpipe.pipeline.record import Record
from ocpipe.typesystem.semantic_types import RECURRENCE_PAPER

TermKind = Literal["tokens", "cleaned", "stems", "alphabetic", "concepts", "semantic_concepts", "findings"]

NO_KEYWORD = "[no keyword]"
WORDS_REMEMBERED = 1 << 18
TOKEN = re.compile(r"[^\W_]+")
# A word with what joins its parts, so that "5-fu" or "s/p" is judged whole.
JOINED_TOKEN = re.compile(r"[^\W_]+(?:[-/'’&+][^\W_]+)*")
CONTRACTIONS = {"can't": "can not", "won't": "will not", "n't": " not", "'ve": " have", "'re": " are"}
CONTRACTIONS |= {"'ll": " will", "'m": " am", "'d": " would", "'s": ""}
CONTRACTION = re.compile(rf"(?:{'|'.join(CONTRACTIONS)})\b")


def tokens(text: str) -> list[str]:
    """Every run of letters and digits, in lower case."""
    return list(map(sys.intern, TOKEN.findall(text.lower())))


def cleaned(text: str) -> list[str]:
    """The treatment-change paper's cleaning: no contractions, stop words, numbers or single letters."""
    expanded = CONTRACTION.sub(lambda match: CONTRACTIONS[match[0]], text.lower().replace("’", "'"))
    return [
        word for word in tokens(expanded) if len(word) > 1 and not word.isdigit() and word not in ENGLISH_STOP_WORDS
    ]


def stems(text: str) -> list[str]:
    return list(map(_stem, cleaned(text)))


def alphabetic(text: str) -> list[str]:
    """The recurrence paper's words: no NCBI stop word, and none that holds a digit or a special character."""
    stop_words = _ncbi_stop_words()
    return [
        sys.intern(word) for word in JOINED_TOKEN.findall(text.lower()) if word.isalpha() and word not in stop_words
    ]


def concepts(record: Record, semantic_types: frozenset[str] | None = None) -> list[str]:
    """The CUI of each mention, or its local code where it has none."""
    return [
        concept
        for mention in record["mentions"]
        if (concept := mention.get("cui") or mention.get("code"))
        and (semantic_types is None or mention["tui"] in semantic_types)
    ]


TEXT_READERS: dict[str, Callable[[str], list[str]]] = {
    reader.__name__: reader for reader in (tokens, cleaned, stems, alphabetic)
}
RECORD_READERS: dict[str, Callable[[Record], list[str]]] = {
    "concepts": concepts,
    "semantic_concepts": lambda record: concepts(record, RECURRENCE_PAPER),
    "findings": finding_terms,
}


def read_terms(record: Record, kind: TermKind, window: bool) -> list[str]:
    """The terms of the whole note, or of its keyword windows alone."""
    if kind in RECORD_READERS:
        return RECORD_READERS[kind](record)
    read, text = TEXT_READERS[kind], record["text"]
    if not window:
        return read(text)
    found = [span for span in record["windows"] if span["keyword"]]
    return [term for span in found for term in read(text[span["begin"] : span["end"]])] if found else [NO_KEYWORD]


@lru_cache(WORDS_REMEMBERED)
def _stem(word: str) -> str:
    return str(_stemmer().stemWord(word))


@cache
def _stemmer() -> Any:
    return snowballstemmer.stemmer("english")


@cache
def _ncbi_stop_words() -> frozenset[str]:
    return frozenset(Path(__file__).with_name("ncbi_stop_words.txt").read_text(encoding="utf-8").split())
