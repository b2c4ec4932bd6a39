"""What a lexicon is made of."""

from collections.abc import Sequence
from typing import NamedTuple


class Concept(NamedTuple):
    """`cui` is empty unless it is a real one; `code` belongs to the vocabulary `scheme`."""

    name: str
    cui: str = ""
    tuis: tuple[str, ...] = ()
    code: str = ""
    scheme: str = ""


class Entry(NamedTuple):
    """A concept with the names to look for. `guarded` subjects them to the built-in lexicon's guards."""

    concept: Concept
    names: Sequence[str]
    guarded: bool = False


# Where a name stands in a text, and what it means there.
Match = tuple[int, int, tuple[Concept, ...]]
