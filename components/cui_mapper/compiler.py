"""Turns entries into a lexicon's arrays, a chunk of names at a time so that memory stays small."""

import re
from array import array
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ocpipe.components.cui_mapper.concept import IGNORED, Entry
from ocpipe.components.cui_mapper.guards import guard_for, guards, word_list
from ocpipe.components.cui_mapper.lexicon import LONGEST_NAME, Conditions, Lexicon, bit_positions, encode_entry
from ocpipe.components.cui_mapper.words import MARKS, SEPARATOR, Hashes, extend_keys, split_words
from ocpipe.pipeline.errors import OcpipeError
from ocpipe.pipeline.lexicon.spelling import count_capitals, is_acronym, other_forms

_CHUNK = 200_000  # forms
_SIGNS = "+-)]%"  # no part of a word, but of a name that ends in one: "ER+"
_HIGHEST_PRECEDENCE = 255
_HAS_LETTER = re.compile(r"[^\W\d_]")
# What vocabularies add to a name and notes leave out: "[D]Fever", "Melanoma, NOS", "Biopsy (procedure)".
_TAG = re.compile(
    r"^\[[A-Z]\] ?"
    r"|,? \(?NOS\)?$"
    r"| \((?:disorder|finding|procedure|body structure|morphologic abnormality|substance|product|qualifier value)\)$"
)


@dataclass
class Counts:
    concepts: int = 0
    without_cui: int = 0
    without_type: int = 0
    names: int = 0
    unusable_names: int = 0


class Compiler:
    """A name is stored once for each of its forms: as written, inverted, without hyphens."""

    def __init__(self) -> None:
        self.counts = Counts()
        self._precedence = _HIGHEST_PRECEDENCE
        self._guard_numbers = {name: number for number, name in enumerate(("", *guards()))}
        self._entry_text = bytearray()
        self._entry_offsets = array("Q", [0])
        # An item for each form.
        self._conditions = bytearray()
        self._concept_numbers = array("I")
        self._is_preferred = bytearray()
        # Forms wait here until a chunk of them is hashed.
        self._forms: list[str] = []
        self._keys: list[Hashes] = []
        self._beginnings: list[Hashes] = []

    def add_source(self, entries: Iterable[Entry]) -> None:
        """Of the sources that have a name, the first decides what it means."""
        for entry in entries:
            for name in dict.fromkeys(entry.names):
                self._add_name(name, entry)
            concept = entry.concept
            self._entry_text += encode_entry(self._precedence, entry)
            self._entry_offsets.append(len(self._entry_text))
            if concept is not IGNORED:
                self.counts.concepts += 1
                self.counts.without_cui += not concept.cui
                self.counts.without_type += not concept.tuis
            if len(self._forms) > _CHUNK:
                self._hash_forms()
        self._precedence = max(0, self._precedence - 1)

    def finish(self) -> Lexicon:
        self._hash_forms()
        keys = np.concatenate(self._keys)
        if not keys.any():
            raise OcpipeError("The lexicon would be empty: there is no name with a letter and two or more characters.")
        # Of the concepts that share a name, the one whose preferred name it is comes first.
        order = np.lexsort((np.frombuffer(self._is_preferred, np.uint8) == 0, keys))
        order = order[np.count_nonzero(keys == 0) :]
        return Lexicon(
            keys=keys[order],
            conditions=np.frombuffer(self._conditions, np.uint8).reshape(-1, len(Conditions._fields))[order],
            concept_numbers=np.frombuffer(self._concept_numbers, np.uint32)[order],
            beginnings=_bit_set(self._beginnings),
            entry_text=np.frombuffer(self._entry_text, np.uint8),
            entry_offsets=np.frombuffer(self._entry_offsets, np.uint64),
            guard_names=list(self._guard_numbers),
        )

    def _add_name(self, written: str, entry: Entry) -> None:
        name = " ".join(written.split())
        if name.endswith((")", "NOS")) or name.startswith("["):
            name = _TAG.sub("", name)
        if len(name) < 2 or not _HAS_LETTER.search(name):
            self.counts.unusable_names += 1
            return
        self.counts.names += 1
        if name.lower() in word_list("function_words"):
            name = name.upper()  # "all" and "was" can only be meant as acronyms
        guard = self._guard_numbers[guard_for(name, entry)]
        concept_number, is_preferred = len(self._entry_offsets) - 1, written == entry.concept.name
        for form in (name, *other_forms(name)):
            sign = ord(form[-1]) if form[-1] in _SIGNS else 0
            capitals = count_capitals(form) if len(form) == 2 or is_acronym(form) else 0
            self._conditions.extend((sign, self._precedence, capitals, form is name, guard))  # as in Conditions
            self._concept_numbers.append(concept_number)
            self._is_preferred.append(is_preferred)
            self._forms.append(form)

    def _hash_forms(self) -> None:
        """Grows the keys of all the waiting forms together, a word in each round."""
        words = split_words(SEPARATOR.join(self._forms))
        form_ends = np.cumsum([len(form) + 1 for form in self._forms])
        word_counts = np.diff(np.searchsorted(words.begins, form_ends), prepend=0)
        first_words = np.cumsum(word_counts) - word_counts
        keys = np.zeros(len(self._forms), np.uint64)  # stays 0 for a form with no words or too many
        growing = np.flatnonzero(word_counts <= LONGEST_NAME)
        for position in range(LONGEST_NAME):
            growing = growing[word_counts[growing] > position]
            word = first_words[growing] + position
            if position:
                keys[growing] += words.gaps[word - 1] & MARKS
            keys[growing] = extend_keys(keys[growing], words.hashes[word])
            self._beginnings.append(_distinct(keys[growing]))
        self._keys.append(keys)
        self._forms = []


def _distinct(keys: Hashes) -> Hashes:
    """Several times quicker than `np.unique`."""
    ordered = np.sort(keys)
    return ordered[np.flatnonzero(np.diff(ordered, prepend=np.uint64(0)))]


def _bit_set(chunks: list[Hashes]) -> NDArray[np.uint8]:
    """With 16 to 32 bits for each key, about one other key in 20 gets through by chance."""
    bits = np.zeros(2 << sum(map(len, chunks)).bit_length(), np.uint8)
    for chunk in chunks:
        np.bitwise_or.at(bits, *bit_positions(chunk, len(bits)))
    return bits
