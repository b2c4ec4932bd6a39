"""Turns entries into a lexicon's arrays, a chunk of names at a time so that memory stays small."""

import re
from array import array
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from ocpipe.components.cui_mapper.concept import Entry
from ocpipe.components.cui_mapper.guards import guard_in_any_lexicon, guard_of_name, guards, word_list
from ocpipe.components.cui_mapper.lexicon import LONGEST_NAME, Conditions, Lexicon, bit_positions, encode_concept
from ocpipe.components.cui_mapper.spelling import count_capitals, is_acronym, other_forms
from ocpipe.components.cui_mapper.words import MARKS, SEPARATOR, Hashes, extend_keys, split_words
from ocpipe.pipeline.errors import OcpipeError

_CHUNK = 200_000  # forms
_SIGNS = "+-)]%"
_HAS_LETTER = re.compile(r"[^\W\d_]")
# What vocabularies add to a name and notes leave out: "Melanoma, NOS", "Biopsy (procedure)", "[D]Fever".
_TAG = re.compile(
    r"^\[[A-Z]\] ?|,? \(?NOS\)?$"
    r"| \((?:disorder|finding|procedure|body structure|morphologic abnormality|substance|product|qualifier value)\)$"
)


@dataclass
class Counts:
    concepts: int = 0
    names: int = 0
    without_cui: int = 0
    without_type: int = 0


class Compiler:
    def __init__(self) -> None:
        self.counts = Counts()
        self._source = 0
        self._guard_names = ["", *guards()]
        self._forms: list[str] = []
        self._keys: list[Hashes] = []
        self._beginnings: list[Hashes] = []
        self._conditions = bytearray()
        self._concept_numbers = array("I")
        self._preferred = bytearray()
        self._concept_text = bytearray()
        self._concept_offsets = array("Q", [0])

    def add_source(self, entries: Iterable[Entry]) -> None:
        self._source = min(self._source + 1, 255)
        for entry in entries:
            for name in dict.fromkeys(entry.names):
                guard = guard_of_name().get(name, "") if entry.guarded else ""
                self._add_name(" ".join(name.split()), guard, entry.names, preferred=name == entry.concept.name)
            self._concept_text += encode_concept(entry.concept)
            self._concept_offsets.append(len(self._concept_text))
            self.counts.concepts += 1
            self.counts.without_cui += not entry.concept.cui
            self.counts.without_type += not entry.concept.tuis
            if len(self._forms) > _CHUNK:
                self._hash_forms()

    def _add_name(self, name: str, guard: str, synonyms: Sequence[str], preferred: bool) -> None:
        if name.endswith((")", "NOS")) or name.startswith("["):
            name = _TAG.sub("", name)
        if len(name) < 2 or not _HAS_LETTER.search(name):
            return
        if name.lower() in word_list("function_words"):
            name = name.upper()  # "all" and "was" can only be meant as acronyms
        self.counts.names += 1
        guard_number = self._guard_names.index(guard or guard_in_any_lexicon(name, synonyms))
        forms = [name, *other_forms(name)]
        for form in forms:
            sign = ord(form[-1]) if form[-1] in _SIGNS else 0
            capitals = count_capitals(form) if len(form) == 2 or is_acronym(form) else 0
            self._conditions.extend((sign, capitals, form is name, 255 - self._source, guard_number))
        self._forms += forms
        self._concept_numbers.extend([self.counts.concepts] * len(forms))
        self._preferred.extend([preferred] * len(forms))

    def _hash_forms(self) -> None:
        words = split_words(SEPARATOR.join(self._forms))
        form_ends = np.cumsum([len(form) + 1 for form in self._forms])
        stops = np.searchsorted(words.begins, form_ends)
        sizes = np.diff(stops, prepend=0)
        keys = np.zeros(len(sizes), np.uint64)  # stays 0 for a form with no words or too many
        growing = np.flatnonzero(sizes <= LONGEST_NAME)
        for position in range(LONGEST_NAME):
            growing = growing[sizes[growing] > position]
            word = stops[growing] - sizes[growing] + position
            if position:
                keys[growing] += words.gaps[word - 1] & MARKS
            keys[growing] = extend_keys(keys[growing], words.hashes[word])
            ordered = np.sort(keys[growing])
            self._beginnings.append(ordered[np.diff(ordered, prepend=np.uint64(0)) != 0])
        self._keys.append(keys)
        self._forms = []

    def finish(self) -> Lexicon:
        self._hash_forms()
        keys = np.concatenate(self._keys)
        if not keys.any():
            raise OcpipeError("The lexicon would be empty: there is no name with a letter and two or more characters.")
        # Of the concepts that share a name, the one whose preferred name it is comes first.
        order = np.lexsort((np.frombuffer(self._preferred, np.uint8) == 0, keys))[np.count_nonzero(keys == 0) :]
        # With 16 to 32 bits a key, about one phrase in 20 gets through by chance.
        beginnings = np.zeros(2 << sum(map(len, self._beginnings)).bit_length(), np.uint8)
        for chunk in self._beginnings:
            np.bitwise_or.at(beginnings, *bit_positions(chunk, len(beginnings)))
        return Lexicon(
            keys[order],
            np.frombuffer(self._conditions, np.uint8).reshape(-1, len(Conditions._fields))[order],
            np.frombuffer(self._concept_numbers, np.uint32)[order],
            beginnings,
            np.frombuffer(self._concept_text, np.uint8),
            np.frombuffer(self._concept_offsets, np.uint64),
            self._guard_names,
        )
