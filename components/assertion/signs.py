"""Findings listed by sign: "+nausea, -vomiting". A minus that is only a bullet denies nothing."""

import re
from collections.abc import Iterator

from ocpipe.pipeline.spans import Span

_WORDS = r"[A-Za-z][A-Za-z/]*+(?:[ ][A-Za-z/]++){0,3}"
# A sign touches its word, or else commas part the items. Otherwise "ER + PR - HER2" would be such a list.
_LIST = re.compile(
    rf"""[-+–](?<![\w+)%-].) (?: {_WORDS} (?:[,;]?[ ]{{1,3}}[-+–]{_WORDS})+
                               | [ ]{_WORDS} (?:[,;][ ]{{1,3}}[-+–][ ]{_WORDS})+ )""",
    re.VERBOSE,
)
_DENIED_ITEM = re.compile(rf"[-–] ?{_WORDS}")


def denied_by_sign(text: str) -> Iterator[tuple[Span, Span]]:
    """Each minus in such a list, with the words that it denies."""
    if "+" not in text and ", -" not in text:
        return
    for found in _LIST.finditer(text):
        if "+" in found[0] or (found[0].islower() and ", -" in found[0] and "- " not in found[0]):
            for item in _DENIED_ITEM.finditer(text, *found.span()):
                yield (item.start(), item.start() + 1), item.span()
