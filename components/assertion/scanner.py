"""Finds quickly where a note may hold a cue, so that most of its sentences need no reading."""

import re
from dataclasses import dataclass, field

from ahocorasick_rs import BytesAhoCorasick, Implementation

from ocpipe.components.assertion.cues import Cues

_WORDS_ONLY = bytes(byte if bytes([byte]).isalnum() else ord(" ") for byte in range(256)).lower()
_FREQUENT = frozenset(
    b"""the with this have will in of to for is was and be on patient diagnosis present identified received report
    positive examination performed seen noted multiple evidence""".split()
)
_WINDOW = 50  # characters in which a word's neighbour is looked for


@dataclass(slots=True)
class _Anchor:
    """A word that is a cue `alone`, or part of one if certain words stand before it, after it, or `around` it."""

    alone: bool = False
    before: set[bytes] = field(default_factory=set)
    after: set[bytes] = field(default_factory=set)
    around: dict[bytes, set[bytes]] = field(default_factory=dict)  # by the word after


class Scanner:
    def __init__(self, cues: Cues) -> None:
        anchors: dict[bytes, _Anchor] = {}
        literals: set[str] = set()
        fillers = set(_folded(" ".join(cues.words["fillers"])).split())
        for phrase in sorted(cues.cue_phrases(), key=len):
            words = _folded(" ".join(phrase)).split()
            if any(word in anchors and anchors[word].alone for word in words) or not literals.isdisjoint(phrase):
                continue
            if all(map(bytes.isdigit, words)):
                literals.add("".join(phrase))
                continue
            position = words.index(max(words, key=_rarity))
            anchor = anchors.setdefault(words[position], _Anchor())
            if 0 < position < len(words) - 1:
                anchor.around.setdefault(words[position + 1], set(fillers)).add(words[position - 1])
            elif position + 1 < len(words):
                anchor.after.add(words[position + 1])
            elif position:
                anchor.before.add(words[position - 1])
            else:
                anchor.alone = True
        for anchor in anchors.values():
            if anchor.before:
                anchor.before |= fillers
            if anchor.after or anchor.around:
                anchor.after |= fillers
        self._anchors = list(anchors.values())
        self._words = BytesAhoCorasick([b" %s " % word for word in anchors], implementation=Implementation.DFA)
        # "?", "(-)", and a 0 that is no part of a number. Each starts with a literal, which `re` finds quickly.
        self._others = [
            re.compile(rf"{literal}(?<![\w.]{literal})(?!\w|\.\d)" if literal.isdigit() else re.escape(literal))
            for literal in literals
        ]

    def possible_cues(self, text: str) -> list[int]:
        """Offsets, in no order. Each cue of the text has one."""
        folded = _folded(text)
        offsets = [match.start() for pattern in self._others for match in pattern.finditer(text)]
        anchors = self._anchors
        for number, begin, end in self._words.find_matches_as_indexes(folded, overlapping=True):
            anchor = anchors[number]
            if anchor.alone:
                offsets.append(begin)
                continue
            following = folded[end : end + _WINDOW].split(None, 1) if anchor.after else None
            if following is not None and (not following or following[0] in anchor.after):
                offsets.append(begin)
                continue
            around = anchor.around.get(following[0]) if following else None
            if around or anchor.before:
                previous = folded[max(begin - _WINDOW, 0) : begin].rsplit(None, 1)
                if not previous or previous[-1] in anchor.before or (around and previous[-1] in around):
                    offsets.append(begin)
        return offsets


def _rarity(word: bytes) -> tuple[bool, int]:
    """A guess, on which only the speed depends: long words are rare."""
    return word not in _FREQUENT, len(word)


def _folded(text: str) -> bytes:
    """One byte for each character, with all but letters and digits blanked, between two blanks."""
    return f" {text} ".encode("ascii", "replace").translate(_WORDS_ONLY)
