"""A statement's count of lymph nodes, and the words that say whether nodes hold tumour."""

import re
from typing import NamedTuple

from ocpipe.pipeline.layout import Layout

ECHO = r"(?: ?\(\d{1,3}\))?"  # "two (2)"
_TUMOUR = r"(?:tumou?r|[a-z]*carcinoma|malignan|metasta|neoplas|cancer|melanoma|disease|involv)"
CLEAN = re.compile(
    r"negative|benign|reactive|uninvolved|not involved|unremarkable|free (?:of|from)|-free|absence of|\b"
    rf"(?:no|without)\b[a-z \n]{{0,32}}?{_TUMOUR}"
)
INVOLVED = re.compile(
    r"(?<!er )(?<!pr )positive|metasta|involved|involving|carcinoma (?:is )?(?:present |identified |seen )?in\b"
    r"|with [a-z ]{0,20}carcinoma|contain\w* (?:\w+ )?(?:\w+oma|tumou?r|cancer)"
)
# Staging counts a node with only these as negative.
ISOLATED_CELLS = re.compile(r"isolated\s+tumou?r\s+cell|\bitcs?\b")
_EXCEPTION = re.compile(
    r"\ball but\b|\b(?:except|exception|apart from|aside from|other than|save)\b|\bbut (?:one|two|\d)\b"
)


class Count(NamedTuple):
    """What one statement says of the nodes. It may give either number or both."""

    positive: int | None
    examined: int | None
    begin: int
    end: int
    detail: str | None = None
    bound: str | None = None
    group: str | None = None


def says_clean(words: str) -> bool:
    """Whether the first verdict in the words is that the nodes hold no tumour."""
    clean, involved = CLEAN.search(words), INVOLVED.search(words)
    return bool(clean and (not involved or clean.start() <= involved.start()))


def has_exception(layout: Layout, begin: int, end: int) -> bool:
    """Whether the sentence is like "all but one of 12 nodes are negative", whose numbers are not the positive count."""
    return bool(_EXCEPTION.search(layout.low, layout.clause_start(begin, 60), layout.clause_end(end, 90)))
