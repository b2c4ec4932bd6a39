"""Faults that training adds to its text, so that the model copes with them."""

import random
import string

import numpy as np

from ocpipe.components.frames.batches import Hints, Line
from ocpipe.components.frames.hints import ASSERTIONS, CANCER_DRUG, OTHER_DRUG, UNKNOWN_DRUG
from ocpipe.components.frames.topic import UNKNOWN

_SHORTEST_MISSPELT = 5
_TOPIC_HIDDEN = 0.25
_HINT_HIDDEN = 0.12
_DRUGS_RENAMED = {CANCER_DRUG: 0.15, OTHER_DRUG: 0.05}


def with_noise(line: Line, share: float, chance: random.Random) -> Line:
    """Returns the line as a scanner or a hurried typist might give it, in a pipeline that may give fewer hints."""
    if not share:
        return line
    words = [_misspelt(word, chance) if chance.random() < share else word for word in line.words]
    if chance.random() < 2 * share:
        words = list(map(chance.choice([str.upper, str.lower]), words))
    hints = line.hints and _with_new_drugs(words, _with_some_hidden(line.hints, chance), chance)
    return Line(words, line.gaps, UNKNOWN if chance.random() < _TOPIC_HIDDEN else line.topic, hints)


def _with_some_hidden(hints: Hints, chance: random.Random) -> Hints:
    tokens, section, note = (chance.random() >= _HINT_HIDDEN for _ in hints)
    return Hints(hints.tokens * tokens, hints.section * section, hints.note * note)


def _with_new_drugs(words: list[str], hints: Hints, chance: random.Random) -> Hints:
    """Gives some drugs a made-up name, as if a site's lexicon alone knew them, and perhaps not what they are for."""
    classes = hints.tokens >> ASSERTIONS
    for kind, share in _DRUGS_RENAMED.items():
        if chance.random() < share:
            told = kind if chance.random() < 0.5 else UNKNOWN_DRUG
            for position in np.flatnonzero(classes == kind).tolist():
                hints.tokens[position] += (told - kind) << ASSERTIONS
                if words[position].isalpha() and chance.random() < 0.7:
                    name = "".join(chance.choices(string.ascii_lowercase, k=chance.randint(2, 10)))
                    words[position] = chance.choice([str.lower, str.upper, str.title])(name)
    return hints


def _misspelt(word: str, chance: random.Random) -> str:
    if len(word) < _SHORTEST_MISSPELT or not word.isalpha():
        return word
    at = chance.randrange(len(word) - 1)
    this, following = word[at], word[at + 1]
    other = chance.choice(string.ascii_uppercase if word.isupper() else string.ascii_lowercase)
    pair = chance.choice([following, this, following + this, other + following, this + other, this + other + following])
    return word[:at] + pair + word[at + 2 :]
