"""A list of phrases from the wording files, as a regular expression and as anchors."""

import re
from collections.abc import Iterable
from itertools import product

from ocpipe.pipeline.anchors import Anchors

_GAP = r"[ \-]{0,2}"
_NEVER = "(?!)"
_PARTS = {" ": _GAP, "*": "[a-z]*"}
_SHORTEST_ANCHOR = 5
_MISHEARD = {**dict.fromkeys("aeiou", "aeiou"), "s": "cz", "t": "d"}

_Tree = dict[str, "_Tree"]


class Phrases(tuple[str, ...]):
    """In an f-string it is a pattern for any of the phrases, the longest first, up to the end of a word.

    The pattern does not check that a word begins there. A space also matches a hyphen or nothing.
    """

    def __new__(cls, phrases: Iterable[str] = ()) -> "Phrases":
        return super().__new__(cls, dict.fromkeys(" ".join(phrase.replace("-", " ").split()) for phrase in phrases))

    def __str__(self) -> str:
        tree: _Tree = {}
        for phrase in self:
            branch = tree
            for character in phrase:
                branch = branch.setdefault(character, {})
            branch[""] = {}
        return f"(?:{_pattern(tree, '')})" if tree else _NEVER

    def anchors(self) -> Anchors:
        """Anchors at the start of each phrase."""
        return Anchors(*sorted({anchor for phrase in self for anchor in _openings(phrase)}))


def with_slips(phrase: str) -> list[str]:
    """A phrase that begins with "~" also stands for its misspellings: a letter lost, doubled, swapped or misheard."""
    if not phrase.startswith("~"):
        return [phrase]
    word = phrase[1:]
    spellings = [word]
    for at in range(1, len(word) - 1):
        head, letter, tail = word[:at], word[at], word[at + 1 :]
        spellings += [head + tail, head + letter * 2 + tail, head + tail[0] + letter + tail[1:]]
        spellings += [head + other + tail for other in _MISHEARD.get(letter, "")]
    return spellings


def _pattern(tree: _Tree, last: str) -> str:
    branches = [(_PARTS.get(key) or re.escape(key)) + _pattern(tree[key], key) for key in sorted(tree)[::-1] if key]
    if "" in tree:
        branches.append(r"(?!\d)" if last.isdigit() else "(?![a-z])")
    return branches[0] if len(branches) == 1 else f"(?:{'|'.join(branches)})"


def _openings(phrase: str) -> list[str]:
    """The phrase's first two words, or more if they are short, with each spacing. A short phrase must end a word."""
    literal, wildcard, _ = phrase.partition("*")
    if not literal:
        return [phrase[1:].partition("*")[0]]
    words = literal.split()
    count = next((n for n in range(2, len(words)) if len("".join(words[:n])) >= _SHORTEST_ANCHOR), len(words))
    spacings = product(("", " ", "  "), repeat=count - 1)
    openings = ["".join(gap + word for gap, word in zip((" ", *gaps), words, strict=False)) for gaps in spacings]
    if count == 1 and len(literal) < _SHORTEST_ANCHOR and not wildcard:
        return [openings[0] + following for following in " 0123456789"]
    return openings
