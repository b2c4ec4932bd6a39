"""What a lexicon is made of."""

from collections.abc import Sequence
from typing import NamedTuple


class Concept(NamedTuple):
    """`cui` is empty unless it is a real one; `code` belongs to the vocabulary `scheme`.

    `facts` is a JSON object of what a site's table says of its organ, histology or drugs, and else empty.
    """

    name: str
    cui: str = ""
    tuis: tuple[str, ...] = ()
    code: str = ""
    scheme: str = ""
    facts: str = ""


# The concept of the names that a user wants no mention for. They win their words like any other.
IGNORED = Concept("")


class Entry(NamedTuple):
    """A concept with the names to look for. `built_in` subjects them to the built-in lexicon's guards."""

    concept: Concept
    names: Sequence[str]
    built_in: bool = False


# The begin and end of a name in a text, and what it means there. A plain tuple is the quickest to make.
Match = tuple[int, int, tuple[Concept, ...]]
