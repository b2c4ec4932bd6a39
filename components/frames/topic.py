"""How much a note is about cancer. A sentence alone seldom shows whether an excision or a lesion is a tumour's."""

from bisect import bisect_right

UNKNOWN = 0
_STEMS = (
    "cancer",
    "carcinom",
    "tumor",
    "tumour",
    "malignan",
    "lymphoma",
    "sarcoma",
    "melanoma",
    "leukemi",
    "neoplas",
    "metasta",
    "oncolog",
)
_COUNTS = (0, 1, 2, 5)
TOPICS = len(_COUNTS) + 1
_SHORTEST_NOTE = 400  # characters; a shorter text's silence says nothing


def topic_of(note: str) -> int:
    if len(note) < _SHORTEST_NOTE:
        return UNKNOWN
    return bisect_right(_COUNTS, sum(map(note.lower().count, _STEMS)))
