"""Faults that training adds to its text, so that the model copes with them."""

import random
import string

from ocpipe.components.frames.batches import Line
from ocpipe.components.frames.topic import UNKNOWN

_SHORTEST_MISSPELT = 5
_TOPIC_HIDDEN = 0.25


def with_noise(line: Line, share: float, chance: random.Random) -> Line:
    """The line as a scanner or a hurried typist might give it."""
    if not share:
        return line
    words = [_misspelt(word, chance) if chance.random() < share else word for word in line.words]
    if chance.random() < 2 * share:
        words = list(map(chance.choice([str.upper, str.lower]), words))
    return Line(words, line.gaps, UNKNOWN if chance.random() < _TOPIC_HIDDEN else line.topic)


def _misspelt(word: str, chance: random.Random) -> str:
    if len(word) < _SHORTEST_MISSPELT or not word.isalpha():
        return word
    at = chance.randrange(len(word) - 1)
    this, following = word[at], word[at + 1]
    other = chance.choice(string.ascii_uppercase if word.isupper() else string.ascii_lowercase)
    pair = chance.choice([following, this, following + this, other + following, this + other, this + other + following])
    return word[:at] + pair + word[at + 2 :]
