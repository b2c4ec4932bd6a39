"""A note's record, read for a summary: what stands where, and how much each part of it is to be trusted."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from enum import IntEnum
from functools import cached_property
from operator import attrgetter, itemgetter
from typing import NamedTuple

from ocpipe.components.values.parts import Part, find_parts
from ocpipe.components.values.scan import Scan
from ocpipe.patients.anatomy import Place, Site, find_places
from ocpipe.pipeline.formats.tables.context import Context
from ocpipe.pipeline.record import Record
from ocpipe.pipeline.tick_boxes import blank_unticked


class Rank(IntEnum):
    """Where sources disagree, the higher one is believed."""

    PROVISIONAL = 1
    HISTORY = 2
    CLINIC = 3
    GROSS = 4
    PATHOLOGY = 5
    FINAL = 6
    ADDENDUM = 7


_HISTORY_SECTIONS = ("clinical_history", "past_medical_history", "past_surgical_history", "problem_list")
_PROVISIONAL_SECTIONS = ("clinical_diagnosis", "frozen_section")
_REPORT_RANKS = {
    "addendum": Rank.ADDENDUM,
    **dict.fromkeys(("diagnosis", "synoptic", "impression", "ancillary_studies"), Rank.FINAL),
    **dict.fromkeys(("gross", "specimen"), Rank.GROSS),
    **dict.fromkeys(("present_illness", "postoperative_diagnosis"), Rank.HISTORY),
}
_REPORT_SECTIONS = {"gross", "microscopic", "synoptic", "frozen_section"}
_VISIT_SECTIONS = {
    *(
        "chief_complaint",
        "present_illness",
        "physical_exam",
        "assessment",
        "assessment_and_plan",
        "plan",
        "review_of_systems",
    ),
    *("medications", "hospital_course", "operative_details", "oncologic_history", "allergies", "social_history"),
}
_REPORT_TYPE = re.compile(r"path|histo|cyto|^sp$", re.IGNORECASE)
_REPORT_WORDS = re.compile(
    r"final (?:patholog\w+ )?diagnos|pathology report|histopatholog|specimen|checklist|resection material|microscop"
    r"|macroscop|formalin|histolog|classification|resectate|immunohisto|pathologist"
)
_VISIT_WORDS = re.compile(
    r"\b(?:she|he|her|his|we)\b(?![ \-/]*(?:2|neu))|year[ \-]old|\by/?o\b|\bs/p\b|status post"
    r"|follow[ \-]?up|the patient was|anesthesia"
)
_SIDE = re.compile(
    r"\b(?:(?P<left>left|lt|lul|lll|l(?= (?:breast|lung|kidney)))"
    r"|(?P<right>right|rt|rul|rml|rll|r(?= (?:breast|lung|kidney)))"
    r"|(?P<bilateral>bilateral|both(?= (?:breast|ovar|lung|kidn|lobe))))\b"
)
_BEFORE_ORGAN = re.compile(
    r"(?:[ .\-]+(?:upper|lower|middle|outer|inner|sided?|female|male|simple|total|modified|radical|partial|segmental"
    r"|invasive"
    r"|ductal|lobular|lobe|of|the)){0,4}[ .\-]*"
)
_RESECTION = re.compile(r"ectomy|resection|excision|whipple")
_SITE_FIELD = re.compile(
    r"(?:tumou?r|primary|anatomic(?:al)?)[ .]+(?:site|location)[ .]*:[ \n\-]*(?:(?:left|right|lt|rt),? )?|\bsite: ?"
    r"(?:(?:left|right) )?"
)
_PAST = re.compile(r"history|\bh/o\b|\bhx\b|\bs/p\b|status post|prior|previous|known|remote")
# Cancer registries take these as a diagnosis.
_ACCEPTED_HEDGE = re.compile(r"consistent|compatible|favou?r|in keeping", re.IGNORECASE)
_WRAP = re.compile(r"(?<=[\w,])\r?\n")
_CLEAR_MAJORITY = 0.7
_BEGIN = attrgetter("begin")


_GENERAL_REMARK = re.compile(
    r"\b(?:patients|studies|literature|rate of|such as|mimic\w*|resembl\w+|differential|capab\w+|tend to|typically"
    r"|screen)\b"
)


class Side(NamedTuple):
    name: str
    begin: int
    end: int


class Note:
    def __init__(self, record: Record) -> None:
        self.record = record
        self.context = Context(record)
        # One character in, one out: offsets hold even for "İ".
        self.low = _unwrapped(record["text"], self.context).encode("ascii", "replace").decode().lower()
        self.values = list(filter(_is_usable, record["values"]))
        own_dates = (value["value"] for value in record["values"] if value.get("detail") == "note")
        self.date: str | None = (record["date"] or next(own_dates, ""))[:10] or None
        self.places = list(find_places(self.low))
        self.sides = [Side(found.lastgroup or "", *found.span()) for found in _SIDE.finditer(self.low)]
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
        if _REPORT_TYPE.search(self.record["note_type"] or ""):
            return True
        sections = {section["name"] for section in self.record["sections"]}
        visit_words, report_words = (len(words.findall(self.low)) for words in (_VISIT_WORDS, _REPORT_WORDS))
        if len(sections & _VISIT_SECTIONS) > len(sections & _REPORT_SECTIONS) or visit_words > 2 * report_words + 3:
            return False
        if sections & _REPORT_SECTIONS or ("diagnosis" in sections and (self.parts or "final" in self.low)):
            return True
        if report_words > visit_words:
            return True
        staged = any(str(value["value"]).startswith(("pT", "ypT")) for value in self.values)
        return not visit_words and not self.record["note_type"] and bool(self.parts or staged or "addendum" in sections)

    @cached_property
    def site_fields(self) -> list[Place]:
        """The organs that a form's "Tumor site:" names."""
        return [
            place for field in _SITE_FIELD.finditer(self.low) for place in self.places_in(field.end(), field.end() + 1)
        ]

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

    def section_start(self, offset: int) -> int:
        sections = self.record["sections"]
        index = bisect_right(sections, offset, key=itemgetter("begin"))
        return int(sections[index - 1]["begin"]) if index else 0

    def section(self, offset: int) -> str | None:
        return self.context.section({"begin": offset})

    def rank(self, offset: int) -> Rank:
        section = self.section(offset)
        if section in _PROVISIONAL_SECTIONS:
            return Rank.PROVISIONAL
        if section in _HISTORY_SECTIONS:
            return Rank.HISTORY
        return _REPORT_RANKS.get(section or "", Rank.PATHOLOGY) if self.is_report else Rank.CLINIC

    def sentence(self, begin: int, end: int) -> tuple[int, int]:
        return self.context.sentence_span({"begin": begin, "end": end})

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
        """Those with a code."""
        mentions, key = self.record["mentions"], itemgetter("begin")
        inside = mentions[bisect_left(mentions, begin, key=key) : bisect_left(mentions, end, key=key)]
        return [mention for mention in inside if mention["code"]]

    def dates_in(self, begin: int, end: int) -> list[Record]:
        key = itemgetter("begin")
        return self.dates[bisect_left(self.dates, begin, key=key) : bisect_left(self.dates, end, key=key)]


def _unwrapped(text: str, context: Context) -> str:
    """The text without unticked options, and with a space for each line break inside a sentence."""

    def joined(gap: re.Match[str]) -> str:
        begin, end = context.sentence_span({"begin": gap.start() - 1, "end": gap.start()})
        return " " * len(gap[0]) if begin < gap.start() and end > gap.end() else gap[0]

    return _WRAP.sub(joined, blank_unticked(text))


def _is_usable(value: Record) -> bool:
    """A mass may be only suspicious, and its size certain."""
    return is_affirmed(value | {"uncertain": False} if value["kind"] == "size_mm" else value)


def is_affirmed(finding: Record) -> bool:
    hedges = [cue["text"] for cue in finding["cues"] if cue["attribute"] == "uncertain"]
    certain = not finding["uncertain"] or (hedges and all(map(_ACCEPTED_HEDGE.search, hedges)))
    return bool(certain and finding["subject"] == "patient" and not finding["conditional"] and not finding["negated"])


class Evidence(NamedTuple):
    note: Note
    begin: int
    end: int

    @property
    def rank(self) -> Rank:
        return self.note.rank(self.begin)

    @property
    def words(self) -> str:
        return self.note.low[self.begin : self.end]

    @property
    def heading(self) -> str:
        """That of its specimen part, or nothing."""
        part = self.note.part(self.begin)
        return " ".join(self.note.low[part.begin : part.heading_end].split()) if part else ""

    @property
    def is_past(self) -> bool:
        """Whether words such as "history of" lead up to it. A heading with such a word does not count."""
        lead = max(self.note.sentence(self.begin, self.end)[0], self.begin - 80)
        return bool(_PAST.search(self.note.low[lead : self.begin].rpartition(":")[2]))

    @property
    def is_general(self) -> bool:
        """Whether its sentence speaks of cancers at large, as a report's comments and references do."""
        return self.note.is_report and bool(_GENERAL_REMARK.search(self.wording))

    @property
    def wording(self) -> str:
        """Its sentence, as text that was copied forward repeats it."""
        begin, end = self.note.sentence(self.begin, self.end)
        return " ".join(self.note.low[begin:end].split()).strip(" .-*")
