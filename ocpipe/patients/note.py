"""A note's record, read for a summary: what stands where in it."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from operator import attrgetter, itemgetter
from typing import NamedTuple

from ocpipe.components.values.parts import Part, find_parts
from ocpipe.components.values.scan import Scan
from ocpipe.patients.anatomy import NODE, Place, Side, Site, find_places, find_sides
from ocpipe.patients.findings import usable_values
from ocpipe.patients.histology import is_benign
from ocpipe.patients.mentions import categorised_mentions
from ocpipe.patients.sources import Rank, is_report, rank_of
from ocpipe.pipeline.formats.tables.context import Context
from ocpipe.pipeline.record import Record
from ocpipe.pipeline.spans import Span
from ocpipe.pipeline.tick_boxes import blank_unticked

# What may stand between a side and its organ, as in "left modified radical mastectomy".
_BEFORE_ORGAN = re.compile(
    r"(?:[ .\-]+(?:upper|lower|middle|outer|inner|sided?|female|male|simple|total|modified|radical|partial|segmental"
    r"|invasive|ductal|lobular|lobe|of|the)){0,4}[ .\-]*"
)
_RESECTION = re.compile(r"ectomy|resection|excision|whipple")
# "Tumor site: left ", up to the organ.
_SITE_FIELD = re.compile(
    r"(?:tumou?r|primary|anatomic(?:al)?)[ .]+(?:site|location)[ .]*:[ \n\-]*(?:(?:left|right|lt|rt),? )?|\bsite: ?"
    r"(?:(?:left|right) )?"
)
_WRAP = re.compile(r"(?<=[\w,])\r?\n")
_CLEAR_MAJORITY = 0.7
NEOPLASM = "T191"
_BEGIN = attrgetter("begin")


class Correction(NamedTuple):
    """The side or organ that a report gave, and where an amendment puts it right."""

    was: str
    note: "Note"
    begin: int
    end: int


class Note:
    """Amendments change `sides`, `places` and the ranks, and fill `corrections` and `new_diagnoses`."""

    def __init__(self, record: Record) -> None:
        self.record = record
        self._context = Context(record)
        self._sentences: dict[Span, Span] = {}
        self._wordings: dict[Span, str] = {}
        self._ranks: list[tuple[Span, Rank]] = []
        self.corrections: dict[int, Correction] = {}
        self.new_diagnoses: list[Span] = []
        self.mentions = categorised_mentions(record)
        # One character in, one out: offsets hold even for "İ".
        self.low = _unwrapped(record["text"], self._context).encode("ascii", "replace").decode().lower()
        self.values = usable_values(record)
        own_dates = (value["value"] for value in record["values"] if value.get("detail") == "note")
        self.date: str | None = (record["date"] or next(own_dates, ""))[:10] or None
        self.places = list(find_places(self.low))
        self.sides = find_sides(self.low)
        self.dates = [
            value for value in record["values"] if value["kind"] == "date" and value.get("detail") in (None, "relative")
        ]

    @cached_property
    def parts(self) -> list[Part]:
        sections = self.record["sections"]
        return find_parts(
            Scan(self.record["text"]), [section["heading_begin"] or section["begin"] for section in sections]
        )

    @cached_property
    def is_report(self) -> bool:
        """Whether this is a pathology report."""
        return is_report(self.record, self.low, lambda: bool(self.parts))

    @cached_property
    def site_fields(self) -> list[Place]:
        """The organs that a form's "Tumor site:" names."""
        return [
            place for field in _SITE_FIELD.finditer(self.low) for place in self.places_in(field.end(), field.end() + 1)
        ]

    @property
    def regions(self) -> set[str]:
        """Those of the organs that it names."""
        return {place.site.region for place in self.places} - {NODE}

    @cached_property
    def benign_tumours(self) -> list[Span]:
        neoplasms = (m for m in self.mentions if m["tui"] == NEOPLASM and not m["code"].startswith("cancer:"))
        spans = [(mention["begin"], mention["end"]) for mention in neoplasms]
        return [(begin, end) for begin, end in spans if is_benign(self.low, begin, end)]

    @cached_property
    def has_both_breasts(self) -> bool:
        """Whether a specimen came from each."""
        headings = [(part.begin, part.heading_end) for part in self.parts]
        of_breast = [span for span in headings if any(place.site.name == "breast" for place in self.places_in(*span))]
        return {side.name for span in of_breast for side in self.sides_in(*span)} >= {"left", "right"}

    @cached_property
    def is_resection(self) -> bool:
        return self.is_report and any(self.rank(found.start()) >= Rank.GROSS for found in _RESECTION.finditer(self.low))

    def was_resected(self, offset: int) -> bool:
        """Whether the specimen described there is more than a biopsy."""
        part = self.part(offset)
        return bool(_RESECTION.search(self.low, part.begin, part.heading_end)) if part else self.is_resection

    def sections(self) -> Iterator[tuple[str, str, Span]]:
        """The name, heading and span of each. The span includes the heading."""
        for section in self.record["sections"]:
            begin = section["begin"] if section["heading_begin"] is None else section["heading_begin"]
            yield section["name"], self.low[begin : section["begin"]], (begin, section["end"])

    def section_start(self, offset: int) -> int:
        sections = self.record["sections"]
        index = bisect_right(sections, offset, key=itemgetter("begin"))
        return int(sections[index - 1]["begin"]) if index else 0

    def section(self, offset: int) -> str | None:
        return self._context.section({"begin": offset})

    def rank(self, offset: int) -> Rank:
        for (begin, end), rank in reversed(self._ranks):
            if begin <= offset < end:
                return rank
        return rank_of(self.section(offset), self.is_report)

    def rerank(self, span: Span, rank: Rank) -> None:
        self._ranks.append((span, rank))

    def sentence(self, begin: int, end: int) -> Span:
        if (begin, end) not in self._sentences:
            self._sentences[begin, end] = self._context.sentence_span({"begin": begin, "end": end})
        return self._sentences[begin, end]

    def wording(self, begin: int, end: int) -> str:
        """The sentence there, as text that was copied forward repeats it."""
        span = self.sentence(begin, end)
        if span not in self._wordings:
            self._wordings[span] = " ".join(self.low[slice(*span)].split()).strip(" .-*")
        return self._wordings[span]

    def part(self, offset: int) -> Part | None:
        if not self.is_report:
            return None
        index = bisect_right(self.parts, offset, key=_BEGIN) - 1
        return self.parts[index] if index >= 0 and offset < self.parts[index].end else None

    def places_in(self, begin: int, end: int) -> list[Place]:
        return self.places[bisect_left(self.places, begin, key=_BEGIN) : bisect_left(self.places, end, key=_BEGIN)]

    def sides_in(self, begin: int, end: int) -> list[Side]:
        return self.sides[bisect_left(self.sides, begin, key=_BEGIN) : bisect_left(self.sides, end, key=_BEGIN)]

    def side_of(self, place: Place) -> Side | None:
        """ "left upper lobe", "breast, left" """
        for side in reversed(self.sides_in(place.begin - 50, place.begin + 1)):
            if side.begin == place.begin or _BEFORE_ORGAN.fullmatch(self.low, side.end, place.begin):
                return side
        after = self.sides_in(place.end, place.end + 4)
        return next(
            (side for side in after if self.low[place.end : side.begin].strip(" .") in (",", "(", ":", "-")), None
        )

    @cached_property
    def organ_sides(self) -> dict[Site, Side]:
        """For each organ, the side that "Laterality:" gives, or else the one that it is clearly given most."""
        stated = [
            Side(v["value"], v["begin"], v["end"]) for v in self.values if v["kind"] == "laterality" and v.get("detail")
        ]
        sides: dict[Site, list[Side]] = {place.site: [] for place in self.places}
        for place in self.places:
            if (side := self.side_of(place)) and side.name != "bilateral":
                sides[place.site].append(side)
        chosen = {}
        for site, own in sides.items():
            candidates = stated or own or self.sides
            for name, count in Counter(side.name for side in candidates).most_common(1):
                if count >= _CLEAR_MAJORITY * len(candidates):
                    chosen[site] = next(side for side in candidates if side.name == name)
        return chosen

    def mentions_in(self, begin: int, end: int) -> list[Record]:
        return _records_in(self.mentions, begin, end)

    def dates_in(self, begin: int, end: int) -> list[Record]:
        return _records_in(self.dates, begin, end)


def _records_in(records: list[Record], begin: int, end: int) -> list[Record]:
    key = itemgetter("begin")
    return records[bisect_left(records, begin, key=key) : bisect_left(records, end, key=key)]


def _unwrapped(text: str, context: Context) -> str:
    """The text without unticked options, and with a space for each line break inside a sentence."""

    def joined(gap: re.Match[str]) -> str:
        begin, end = context.sentence_span({"begin": gap.start() - 1, "end": gap.start()})
        return " " * len(gap[0]) if begin < gap.start() and end > gap.end() else gap[0]

    return _WRAP.sub(joined, blank_unticked(text))
