"""Finds keywords as whole words, and tells a gene from the ordinary word that is spelled like it."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from ocpipe.pipeline.errors import OcpipeError
from ocpipe.pipeline.text_files import read_text

MAX_BYTES = 10_000_000
TOKEN = re.compile(r"[^\W_]+")
NUMBERED = re.compile(r"([^\W\d_]+)(\d+)")
# "ALK" or "ER", whose lower-case forms mean something else. So does "eGFR".
SHORT_SYMBOL = re.compile(r"[A-Z]{1,4}")
# Symbols that are ordinary words or abbreviations even in capitals: "PATIENT MET WITH", "UPPER POLE", "ALK PHOS".
ALSO_WORDS = frozenset({"ALK", "APC", "AR", "ATM", "KIT", "MET", "POLE", "RAS", "RET"})
CONTEXT = 40

_ALTERATION = r"(?:mutat\w+|mutant|amplifi\w+|fusions?|rearrange\w+|transloca\w+|alterations?|variants?|exon|genes?"
_ALTERATION += r"|oncogene|proto|wild|inhibitors?|overexpress\w+|[A-Z]\d{2,4}[A-Z])\b"
# "met amplification", "KIT (exon 11)"
ALTERATION_AFTER = re.compile(rf"[\s:(-]*{_ALTERATION}", re.IGNORECASE)
# "MUTATION IN RET", "POSITIVE FOR ALK", "C-KIT", "KRAS, MET"
GENE_BEFORE = re.compile(
    rf"(?:\b{_ALTERATION}(?: in| of|:)|\b(?:positive|negative|tested) for|\bC-"
    r"|\b(?:EGFR|ALK|ROS1|[KN]RAS|BRAF)[,/])\s*$",
    re.IGNORECASE,
)
# "ALK POSITIVE", "RET+", "MET: NOT DETECTED"
RESULT_AFTER = re.compile(r"\+|[\s:(-]*(?:positive|negative|(?:not )?detected|FISH|IHC)\b", re.IGNORECASE)
# "goals MET", "test KIT", "upper POLE", "brain MET"
ORDINARY_BEFORE = re.compile(
    r"\b(?:goals?|criteria|needs?|not|partially|I|we|she|he|they|patient|pt|brain|bone|liver|lung"
    r"|test|collection|prep|home|upper|lower|mid|mild|moderate|severe|trace|no)[\s:]+$",
    re.IGNORECASE,
)
# "MET with", "ALK phos", "RET to clinic"
ORDINARY_AFTER = re.compile(r"\s+(?:with|w/|the|to|at|today|criteria|phos\w*|count|machine|card)\b", re.IGNORECASE)
# "her 2 children" and "ROS 1. General" are no genes, though "her 2 neu" is.
WORD_AND_NUMBER = re.compile(r"(?:her|ros)\s+\d(?!\W?neu)", re.IGNORECASE)
# Kidney function: "EGFR >60" or "EGFR 45 mL/min", but not "EGFR 19 del".
FILTRATION_RATE = re.compile(r"(?:[\s:=]|of|is|was)*(?:[<>]|(?!19\b|2[01]\b)\d{1,3}\b)", re.IGNORECASE)


def read_keywords(path: Path) -> list[str]:
    lines = (line.strip() for line in read_text(path, MAX_BYTES).splitlines())
    keywords = [line for line in lines if TOKEN.search(line) and not line.startswith("#")]
    if not keywords:
        raise OcpipeError(f"{path} holds no keyword. Write one on each line.")
    return keywords


class Keywords:
    def __init__(self, keywords: Iterable[str]) -> None:
        self._symbols: set[str] = set()
        endings: defaultdict[str, set[str]] = defaultdict(set)
        for keyword in keywords:
            if not (words := TOKEN.findall(unicodedata.normalize("NFC", keyword))):
                raise OcpipeError(f"The keyword '{keyword}' has no letter or digit.")
            if len(words) == 1 and SHORT_SYMBOL.fullmatch(words[0]):
                self._symbols.add(words[0])
            else:
                for first, ending in _spellings(words):
                    endings[first.lower()].add(ending)
        # For each first word, what may follow it, the longest first.
        self._endings = {
            first: re.compile(rf"(?:{'|'.join(sorted(rests, key=len, reverse=True))})(?![^\W_])", re.IGNORECASE)
            for first, rests in endings.items()
        }
        self._first_words = self._endings.keys() | {symbol.lower() for symbol in self._symbols}

    def find(self, text: str) -> Iterator[tuple[int, int]]:
        for token in TOKEN.finditer(text):
            if (word := token[0].lower()) not in self._first_words:
                continue
            if word in self._endings and (ending := self._endings[word].match(text, token.end())):
                if not _is_counting(text, token.start(), ending.end()):
                    yield token.start(), ending.end()
            elif word.upper() in self._symbols and _is_symbol(text, *token.span()):
                yield token.span()


def _spellings(words: list[str]) -> Iterator[tuple[str, str]]:
    """Yields each spelling as its first word and a pattern for the rest. "PD-L1" is also "PDL1"."""
    yield words[0], "".join(rf"[\W_]{{1,9}}{word}" for word in words[1:])
    yield "".join(words), ""
    if len(words) == 1 and (numbered := NUMBERED.fullmatch(words[0])):
        yield numbered[1], f"-{numbered[2]}"


def _is_counting(text: str, begin: int, end: int) -> bool:
    result_follows = ALTERATION_AFTER.match(text, end) or RESULT_AFTER.match(text, end)
    return bool(WORD_AND_NUMBER.match(text, begin)) and not result_follows


def _is_symbol(text: str, begin: int, end: int) -> bool:
    word, before, after = text[begin:end], text[max(begin - CONTEXT, 0) : begin], text[end : end + CONTEXT]
    if ALTERATION_AFTER.match(after):
        return True
    if not word.isupper() or (word == "EGFR" and FILTRATION_RATE.match(after)):
        return False
    if word not in ALSO_WORDS:
        return True
    if ORDINARY_BEFORE.search(before) or ORDINARY_AFTER.match(after):
        return False
    # Among words in lower case, capitals speak for themselves.
    neighbours = TOKEN.findall(before)[-1:] + TOKEN.findall(after)[:1]
    in_lower_case = any(map(str.isalpha, neighbours)) and not any(map(str.isupper, neighbours))
    return in_lower_case or bool(GENE_BEFORE.search(before) or RESULT_AFTER.match(after))
