"""Node counts that answer a form's field, such as "Number of lymph nodes examined: 12"."""

import re
from collections.abc import Iterator

from ocpipe.components.values.node_count import Count
from ocpipe.components.values.phrases import Phrases
from ocpipe.components.values.wording import Wording
from ocpipe.pipeline.fields import Field, field_named_at, is_item_number
from ocpipe.pipeline.layout import Layout
from ocpipe.pipeline.numerals import COUNT, count_of

_COUNTING_WORDS = ("number*", "nomber", "total")
_IS_COUNT = re.compile(r"n[uo]mber|total|\bno\b\.? (?:of|positive|examined|involved)|#|nodes?\b|\bs?lns?\b")
_ANSWER = re.compile(
    rf"(?P<bound>(?:at least|more than) ?:? ?)?(?P<number>{COUNT}|o\b)"
    r"(?![.,]\d|[ \-]?(?:[cm]m\b|%|/|x )| (?:out )?of\b|[)>])"
)
# Without a colon: "Number of nodes examined 12", "the total number of regional nodes examined is 24"
_UNMARKED = re.compile(r"(?P<name>number[a-z \-()]{3,70}?) (?:i[sa] |was |- ?)?(?=\d|o\b)")
_OF_OTHER = re.compile(
    r"block|slide|core|cassette|extra|isolated|\bitcs?\b|size|largest|diameter|margin|deposit|cell|slice|signal|foci"
    r"|station|level|dimension|follows|mito|score|weight|negative|uninvolved|without|accession|\bcase|specimen number"
)
_NODE_NOUNS = r"(?:(?:lymph|regional|sentinel|non-?sentinel|axillary) )*node(?:s|\(s\))?"
_ALL_NODES = re.compile(rf"(?:total )?(?:number|no\.?) of {_NODE_NOUNS}")
_ASIDE = re.compile(r" ?\((?!s\)|positive\)|examined\))[^()]*\)")
_OWN_NAME = re.compile(r"(?:total )?n[uo]mber|lymph nodes (?:examined|positive)")
_SENTENCE = re.compile(r"\b(?:is|are|was|were) (?!examined|involved|positive)|\d[.+]\d|\d (?:out )?of \d|\d\Z|\"|.{85}")
_QUALIFIER = re.compile(
    r"left|right|other|ipsilateral|contralateral|pelvic|aortic|m[ai]crometasta|(?<!and )non-?sentinel"
)
_LONGEST_QUALIFIER = 30
_CONTEXT = 200


class NodeFields:
    """The detail is "field", or "sentinel field" where only the sentinel nodes are counted."""

    def __init__(self, wording: Wording) -> None:
        positive, examined = wording.names("nodes_positive"), wording.names("nodes_examined")
        self._positive, self._examined = re.compile(rf"\b{positive}"), re.compile(rf"\b{examined}")
        self._anchors = Phrases([*_COUNTING_WORDS, "no of", "no. of", "no positive", "no examined"]).anchors()

    def find(self, layout: Layout, nouns: list[int]) -> Iterator[Count]:
        """`nouns` are where the words for a node begin."""
        done = 0
        for start in sorted(nouns + layout.starts(self._anchors)):
            if start >= done and (field := _unmarked(layout, start) or field_named_at(layout, start)):
                done = field.answer_span[0]
                if count := self._count(layout, field):
                    yield count

    def _count(self, layout: Layout, field: Field) -> Count | None:
        answer = _ANSWER.match(layout.low, *field.answer_span)
        if not answer or "node" not in layout.low[max(0, field.name_span[0] - _CONTEXT) : field.name_span[1]]:
            return None
        own = _OWN_NAME.search(field.name)
        start = own.start() if own and own.start() > _LONGEST_QUALIFIER else 0  # A scanner runs lines together.
        name = _ASIDE.sub("", field.name[start:])
        is_count = _IS_COUNT.search(name) and not _SENTENCE.search(name)
        if not is_count or _OF_OTHER.search(name) or is_item_number(layout, field.name_span[1], *answer.span()):
            return None
        number, span = count_of(answer["number"]), (field.name_span[0] + start, answer.end())
        detail = "sentinel field" if "sentinel" in name and "non" not in name else "field"
        # A field for one side, or for small metastases, adds to the others. "Total" matters only without those.
        group = " ".join(_QUALIFIER.findall(name)) or ("total" if "total" in name else None)
        bound = ">" if answer["bound"] else None
        if self._positive.search(name):
            return Count(number, None, *span, detail, bound, group)
        if self._examined.search(name) or _ALL_NODES.search(name):
            return Count(None, number, *span, detail, bound, group)
        return None


def _unmarked(layout: Layout, position: int) -> Field | None:
    found = _UNMARKED.match(layout.low, position)
    if not found or found["name"].count("(") > found["name"].count(")"):
        return None
    answer_span = found.end(), layout.clause_end(found.end(), 20)
    return Field(found["name"], "", layout.low[slice(*answer_span)], found.span("name"), answer_span)
