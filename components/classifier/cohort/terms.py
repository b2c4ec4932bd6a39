"""The ways to read a note as a list of terms."""

import re
import sys
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import snowballstemmer
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from ocpipe.components.classifier.cohort.examples import StudyNote
from ocpipe.components.classifier.study.features import TermKind
from ocpipe.typesystem.semantic_types import RECURRENCE_PAPER

NO_KEYWORD = "[no keyword]"
WORDS_REMEMBERED = 1 << 18
TOKEN = re.compile(r"[^\W_]+")
# Also the sign that ends a word, as in "ER+" or "HER2-", but not the hyphen in "ER-positive".
SIGNED_TOKEN = re.compile(r"[^\W_]+|(?<=[^\W_])(?:\+|-(?![^\W_]))")
MINUS_SIGNS = str.maketrans("–−", "--")
# A word with what joins its parts, so that "5-fu" or "s/p" is judged whole.
JOINED_TOKEN = re.compile(r"[^\W_]+(?:[-/'’&+][^\W_]+)*")
# The paper expands contractions, and then drops what they stand for as stop words.
CONTRACTION = re.compile(r"(?:can't|won't|n't|'(?:ve|re|ll|m|d|s))\b")


def tokens(text: str) -> list[str]:
    """Returns every run of letters and digits, in lower case."""
    return list(map(sys.intern, TOKEN.findall(text.lower())))


def signed_tokens(text: str) -> list[str]:
    """Returns the tokens and the plus or minus after one. No word is dropped, so negation is kept."""
    return list(map(sys.intern, SIGNED_TOKEN.findall(text.lower().translate(MINUS_SIGNS))))


def cleaned(text: str) -> list[str]:
    """Cleans as the treatment-change paper does: it drops contractions, stop words, numbers and single letters."""
    words = tokens(CONTRACTION.sub("", text.lower().replace("’", "'")))
    return [word for word in words if len(word) > 1 and not word.isdigit() and word not in ENGLISH_STOP_WORDS]


def stems(text: str) -> list[str]:
    return list(map(_stem, cleaned(text)))


def alphabetic(text: str) -> list[str]:
    """Filters as the recurrence paper's bag of words does: it drops NCBI stop words, and words not all letters."""
    stop_words = _ncbi_stop_words()
    return [
        sys.intern(word) for word in JOINED_TOKEN.findall(text.lower()) if word.isalpha() and word not in stop_words
    ]


WORD_READERS = {read.__name__: read for read in (tokens, signed_tokens, cleaned, stems, alphabetic)}


def read_terms(note: StudyNote, kind: TermKind, window: bool) -> list[str]:
    """Returns the terms of the whole note, or the words of its keyword windows alone."""
    findings = note.findings
    if kind == "findings":
        return findings.terms
    if kind == "concepts":
        return [concept.code for concept in findings.concepts]
    if kind == "semantic_concepts":
        return [concept.code for concept in findings.concepts if concept.tui in RECURRENCE_PAPER]
    read = WORD_READERS[kind]
    if not window:
        return read(note.text)
    if not findings.windows:
        return [NO_KEYWORD]
    return [term for begin, end in findings.windows for term in read(note.text[begin:end])]


@lru_cache(WORDS_REMEMBERED)
def _stem(word: str) -> str:
    return str(_stemmer().stemWord(word))


@cache
def _stemmer() -> Any:
    return snowballstemmer.stemmer("english")


@cache
def _ncbi_stop_words() -> frozenset[str]:
    return frozenset(Path(__file__).with_name("ncbi_stop_words.txt").read_text(encoding="utf-8").split())
