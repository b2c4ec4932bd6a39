"""Finds quickly where a note may hold a cue, so that most of its sentences need no reading."""

import re

from ahocorasick_rs import BytesAhoCorasick, Implementation

from ocpipe.components.assertion.cues import Cues

_WORDS_ONLY = bytes(byte if bytes([byte]).isalnum() else ord(" ") for byte in range(256)).lower()


class Scanner:
    def __init__(self, cues: Cues) -> None:
        anchors = cues.anchors()
        with_letters = {anchor for anchor in anchors if any(map(str.isalpha, anchor))}
        spellings = {_folded(" ".join(filter(str.isalnum, anchor))) for anchor in with_letters}
        self._words = BytesAhoCorasick(spellings, implementation=Implementation.DFA)
        # "?", "(-)", and a 0 that is no part of a number. Each starts with a literal, which `re` finds quickly.
        literals = [re.escape("".join(anchor)) for anchor in anchors - with_letters]
        self._others = [
            re.compile(rf"{literal}(?<![\w.]{literal})(?!\w|\.\d)" if literal.isdigit() else literal)
            for literal in literals
        ]

    def possible_cues(self, text: str) -> list[int]:
        """Offsets, in no order. Each cue of the text has one."""
        offsets = [begin for _, begin, _ in self._words.find_matches_as_indexes(_folded(text), overlapping=True)]
        return offsets + [match.start() for pattern in self._others for match in pattern.finditer(text)]


def _folded(text: str) -> bytes:
    """One byte for each character, with all but letters and digits blanked, between two blanks."""
    return f" {text} ".encode("ascii", "replace").translate(_WORDS_ONLY)
