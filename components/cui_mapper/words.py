"""A text as arrays: a hash for each word, and what stands between it and the next."""

import re
from collections.abc import Iterable
from hashlib import blake2b
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ocpipe.pipeline.lexicon.spelling import normal_form

Hashes = NDArray[np.uint64]
Indexes = NDArray[np.intp]
_Codes = NDArray[np.uint16]  # one for each character
_Flags = NDArray[np.uint8]

# What a gap holds besides spaces, hyphens and slashes. A name matches only where its gaps are the same.
LINK = 1  # a comma or "of": "cancer, breast" and "cancer of the breast"
_PLUS = 2
_BRACKET = 4
_OTHER_MARK = 8
MARKS = LINK | _PLUS | _BRACKET | _OTHER_MARK
DOUBTFUL = 16  # perhaps a wrapped line, perhaps a new sentence
BREAK = 32  # no name goes on past it
# Characters have these flags too, and two more.
_WORD = 64
_CAPITAL = 128

SEPARATOR = "\f"  # joins texts that are split in one go
_LONGEST_WORD = 80
_CACHED_WORDS = 500_000


def _character_kinds() -> _Flags:
    characters = np.arange(0x10000, dtype=np.uint32).view("U1")
    kinds = np.full(len(characters), _OTHER_MARK, np.uint8)
    kinds[np.char.isspace(characters)] = 0
    kinds[np.char.isalnum(characters)] = _WORD
    kinds[np.char.isupper(characters) & (kinds == _WORD)] |= _CAPITAL
    kinds[0x300:0x370] = _WORD  # combining accents
    for kind, members in ((0, "-/'\"“”®™\u200b"), (LINK, ","), (_PLUS, "+&"), (_BRACKET, "()[]"), (BREAK, SEPARATOR)):
        kinds[[ord(member) for member in members]] = kind
    return kinds


_KINDS = _character_kinds()
# One code for every kind of hyphen, and of apostrophe.
_PLAIN = np.arange(0x10000, dtype=np.uint16)
_PLAIN[[ord(dash) for dash in "‐‑‒–−\xad"]] = ord("-")
_PLAIN[ord("’")] = ord("'")


class _WordHashes(dict[str, bytes]):
    """The hash of each spelling's normal form, worked out when it is first asked for."""

    def __missing__(self, word: str) -> bytes:
        if len(word) > _LONGEST_WORD:
            return b"too long"  # eight bytes, like a hash
        if len(self) > _CACHED_WORDS:
            self.clear()
        self[word] = value = blake2b(normal_form(word).encode(), digest_size=8).digest()
        return value


_HASHES = _WordHashes()


def _hash(words: Iterable[str]) -> Hashes:
    return np.frombuffer(b"".join(map(_HASHES.__getitem__, words)), "<u8")


_OF, _THE = _hash(("of", "the"))
# Prefixes belong to the next word, however they are spaced: "hemi colectomy", "non - small cell".
_DENYING_PREFIXES = _hash(("non", "extra", "para", "peri", "pseudo"))
_PREFIXES = np.append(_DENYING_PREFIXES, _hash(("adeno", "hemi", "intra", "neo")))
_LOOSE_HYPHEN = re.compile(r" ?[-–] ?")


class Words(NamedTuple):
    """The words of a text, less "of" and "the"."""

    begins: Indexes
    ends: Indexes
    hashes: Hashes
    gaps: _Flags  # after each word
    joined: Hashes  # of a word and the next as one, where a hyphen or a prefix links them; else 0

    def may_begin_name(self) -> Indexes:
        """All words but those after a denying prefix: a non-invasive carcinoma is no invasive carcinoma."""
        linked = np.flatnonzero(self.joined)
        may_begin = np.ones(len(self.hashes), bool)
        may_begin[linked[np.isin(self.hashes[linked], _DENYING_PREFIXES)] + 1] = False
        return np.flatnonzero(may_begin)


def extend_keys(keys: Hashes, hashes: Hashes) -> Hashes:
    """The keys of phrases made one word longer. A phrase's key starts at 0, and each gap's marks are added to it."""
    return keys * np.uint64(0x9E3779B97F4A7C15) + hashes


def split_words(text: str) -> Words:
    # The padding lets every rule look two characters past the last word.
    code_points = np.frombuffer(f"{text}{SEPARATOR * 3}".encode("utf-32-le", "replace"), np.uint32)
    codes = _PLAIN.take(code_points, mode="clip")
    kinds = _KINDS.take(codes)
    apostrophes = np.flatnonzero(codes == ord("'"))
    kinds[apostrophes] = kinds[apostrophes - 1] & kinds[apostrophes + 1] & _WORD  # "Hodgkin's" is one word
    in_word = kinds >= _WORD
    edges = np.flatnonzero(np.diff(in_word, prepend=False))
    begins, ends = edges[::2], edges[1::2]
    # With a space for every other character, `split` gives the same words, far quicker than slicing would.
    spellings = ((codes - ord(" ")) * in_word + ord(" ")).tobytes().decode("utf-16-le").split()
    hashes = _hash(spellings)
    gaps = _read_gaps(codes, kinds, ends)
    _mark_line_breaks(gaps, codes, kinds, begins, ends)

    is_prefix = np.isin(hashes, _PREFIXES)
    for prefix in np.flatnonzero(is_prefix[:-1]).tolist():
        if _LOOSE_HYPHEN.fullmatch(text, ends[prefix], begins[prefix + 1]):
            gaps[prefix] = 0
    joining = np.flatnonzero(((codes[ends] == ord("-")) | is_prefix) & (gaps & (MARKS | BREAK) == 0))
    joined = np.zeros_like(hashes)
    joined[joining] = _hash(spellings[word] + spellings[word + 1] for word in joining.tolist())
    return _without_of_and_the(Words(begins, ends, hashes, gaps, joined))


def _without_of_and_the(words: Words) -> Words:
    """The gaps around a dropped word become one."""
    begins, ends, hashes, gaps, joined = words
    is_of = hashes == _OF
    dropped = is_of | (hashes == _THE)
    gaps[is_of] |= LINK
    joined[:-1][dropped[1:]] = 0
    kept = np.flatnonzero(~dropped)
    return Words(begins[kept], ends[kept], hashes[kept], np.bitwise_or.reduceat(gaps, kept), joined[kept])


def _read_gaps(codes: _Codes, kinds: _Flags, ends: Indexes) -> _Flags:
    marks = kinds & (MARKS | BREAK)
    dashes = np.flatnonzero(codes == ord("-"))
    marks[dashes[kinds[dashes - 1] < _WORD]] = _OTHER_MARK  # a bullet or a dash, not a hyphen

    # Scanning turns line ends into full stops: "lymph. node", "LYMPH. NODE". "Invasive. Carcinoma" is two sentences.
    stops = ends[(codes[ends] == ord(".")) & (codes[ends + 1] == ord(" "))]
    before_small_letter = kinds[stops + 2] == _WORD
    amid_capitals = kinds[stops - 1] & kinds[stops + 2] & kinds.take(stops + 3, mode="clip") >= _CAPITAL
    marks[stops[before_small_letter | amid_capitals]] = DOUBTFUL
    wrapped = dashes[(codes[dashes + 1] == ord(".")) & (codes[dashes + 2] == ord(" "))]  # "non-. small", "ER-. PR"
    marks[wrapped + 1] = DOUBTFUL
    gaps: _Flags = np.bitwise_or.reduceat(marks, ends)
    return gaps


def _mark_line_breaks(gaps: _Flags, codes: _Codes, kinds: _Flags, begins: Indexes, ends: Indexes) -> None:
    """A blank line is a break. A line that begins as a sentence or a heading does is a doubtful one."""
    returns = np.flatnonzero(codes == ord("\r"))
    codes[returns[codes[returns + 1] != ord("\n")]] = ord("\n")
    # The word before each line break.
    last = np.searchsorted(ends, np.flatnonzero(codes == ord("\n")), side="right") - 1
    last = last[(last >= 0) & (last < len(ends) - 1)]
    before_blank_line = last[1:][last[1:] == last[:-1]]
    gaps[before_blank_line] |= BREAK
    next_begins, next_ends = begins[last + 1], ends[last + 1]
    amid_capitals = kinds[ends[last] - 1] & kinds[next_begins + 1] >= _CAPITAL
    like_sentence = (kinds[next_begins] >= _CAPITAL) & ~amid_capitals
    like_heading = codes[next_ends] == ord(":")
    gaps[last[like_sentence | like_heading]] |= DOUBTFUL
