"""The size of a tumour, told from the many other lengths in a report."""

import re
from bisect import bisect_left
from collections.abc import Iterator

from ocpipe.components.values.lengths import CHANGED_FROM, UNIT_ANCHORS, Length, length_at
from ocpipe.components.values.other_lengths import is_distance, is_no_size
from ocpipe.components.values.phrases import Phrases
from ocpipe.components.values.value import Value
from ocpipe.components.values.wording import Wording
from ocpipe.pipeline.invasion import IN_SITU, INVASIVE, find_in_situ, find_invasive, is_in_situ
from ocpipe.pipeline.layout import Layout

_EARLIER_ASIDE = re.compile(r"\((?:prev|prior|formerly|was)[^()]*\)")
# "The mass has decreased from 3.4 cm to "
_CHANGED_TO = re.compile(
    rf"(?:{CHANGED_FROM} \.?\d[^\n;]{{0,30}}\bto"
    r"|\bnow|currently|today)(?: (?:measur\w+|is|it|about|approximately))* \Z"
)
_LANDMARK = re.compile(r"\bfrom (?:the )?(?:nipple|anal verge|anus|incisors)[ ,]+(?:(?:and |which |that )?measur|\Z)")
# "with 7 mm midline shift"
_ACCOMPANIES = re.compile(r"\b(?:with|causing|producing|resulting in|and)(?: (?:an?|up to|about|approximately))* \Z")
_OTHER_NOUN_AFTER = re.compile(r" (?!in |at |on |and |with |is |was |respectively|greatest|maxim|diam)[a-z]{2}")
# " (greatest dimension): ", between the name of a size and the length
_TO_SIZE = (
    r"(?:[\s:=\-]|\((?:[^()]|\([^()]*\)){0,80}\)|greatest|largest|maxim\w+|dimensions?|diameter|length|invasive"
    r"|invasion|component|focus|of\b|is\b|in\b|about|approximately|at least|up to|(?:over|greater than) (?:0.1 cm|1 mm)"
    r"|gross\w*|microscopic\w*|(?:cent|mill)imet\w+|the\b|tumou?r|carcinoma)*+"
)
_MEASURING = r"(?:[ :]|measur\w+|is\b|dilated|distended|enlarged|up|to|at|about|approximately)*\Z"
_SIZE_NOUN = r"size|diam|dimen|exten[t ]|length|span|area|total|max|foc[ui]|measure|axis|greatest|largest"
_OF_ANOTHER = re.compile(r"metasta|\bnodes?\b(?![ \-](?:neg|pos))|nodal|deposit|label|designated|depth")
_BARE_NAME = re.compile(r"[ \-]*(?:size|(?:greatest|largest|maximum) (?:dimension|diameter))(?: \([a-z ]+\))? ?: ?")
_WHOLE = re.compile(rf"\bwhole\b|(?:\+ ?|including (?:the )?)(?:{INVASIVE}|{IN_SITU})")
_LENGTH_BEFORE = re.compile(r"\d ?[cm]m\b")
_REACH = 130
_BEFORE_NAME = 24  # the words before "size" in the name of a field
_LARGEST_MM = 600


class Sizes:
    """The greatest dimension in mm, as it is now: an earlier measurement gives no value.

    The detail is "stated" after a field such as "Tumor size:", "in situ", or "whole" with the in-situ part.
    """

    def __init__(self, wording: Wording) -> None:
        tumours, others = wording.words["tumours"], wording.words["other_things"]
        self._tumour_anchors = tumours.anchors()
        self._name_anchors = Phrases([*wording.names("size_mm"), "size", "dimension of", "dimension (pt"]).anchors()
        self._last_tumour = re.compile(rf"(?s:.*)\b{tumours}")
        # " in diameter, firm, tan-white mass"
        self._tumour_after = re.compile(
            rf"(?:[ ,)]+(?:in (?:\w+ )?(?:diameter|dimension|size)|of residual"
            rf"|(?!(?:{others}|with|of|in|is|the|a|an|at|to|on|that|which|for|no|none|by|and an?|contain\w*|show\w*)\b)"
            rf"[a-z0-9+/\-]+)){{0,8}}?[ ,)]+{tumours}(?![ \-](?:bed|cavity|free|specimen|effect)|: \d)"
        )
        # Between a tumour and a length, these show that the length is of something else.
        self._other_between = re.compile(
            rf"\b(?:{others}|distance|depth|deep|thick|breslow|within|close[st]+|nearest|invad|extend|penetrat|free"
            r"|negative|away|weigh|received|label|consist|submitted|additional dim|other dim|width|bank|bed\b"
            r"|previous|prior|from|formerly|an?\b(?! (?:\w+ )?(?:diam|dimen|size|area|span|max|great)))|[;\"]"
        )
        self._other_thing = re.compile(rf"\b{others}")
        # The length is an organ's in "a mass, with the aorta measuring", and may be in "in the kidney, which is".
        organs = wording.words["measured_organs"]
        self._organ = re.compile(f" {organs}")
        self._organ_measured = re.compile(
            rf"\b{organs}, (?:which|that) (?:measur|is\b)"
            rf"|(?:,(?! and)|\bwith|\band(?!.*measuring)) "
            rf"(?:(?!(?:in|of|at|on|to|within|from|[a-z]+ing) )[a-z]+ ){{0,3}}{organs}{_MEASURING}"
        )
        # "with a spread of 6 mm", but not "with a diameter of 6 mm"
        self._other_quantity = re.compile(
            rf"\bwith (?:[a-z]+ ){{0,2}}(?!{tumours}|{_SIZE_NOUN})[a-z]+ of (?:about |approximately |up to )?\Z"
        )
        self._field = re.compile(
            rf"(?:{wording.names('size_mm')}|(?:tumou?r|lesion|mass|carcinoma|invasive)[a-z\d ]{{0,12}} size"
            rf"|(?:size|dimension) of (?:the )?(?:[a-z]+ ){{0,2}}(?:tumou?r|lesion|mass|carcinoma|invasi\w+)"
            rf"|greatest dimension(?= \(pt\))){_TO_SIZE}\Z"
        )

    def find(self, layout: Layout) -> Iterator[Value]:
        for length in self._lengths_near_tumours(layout):
            if not 0 < length.millimetres <= _LARGEST_MM or is_distance(layout, length):
                continue
            field = self._field_before(layout, length.begin)
            subject = _field_subject(layout, field) if field else self._subject(layout, length)
            if subject is not None and not _OF_ANOTHER.search(subject) and not is_no_size(layout, length):
                detail = "in situ" if is_in_situ(subject) else "stated" if field else None
                bound = ">" if layout.low.endswith("at least ", 0, length.begin) else None
                detail = "whole" if field and _WHOLE.search(subject) else detail
                yield Value("size_mm", length.millimetres, length.begin, length.end, detail, bound)

    def _lengths_near_tumours(self, layout: Layout) -> Iterator[Length]:
        units = layout.starts(UNIT_ANCHORS)
        tumours = sorted(layout.starts(self._tumour_anchors) + layout.starts(self._name_anchors)) if units else []
        done = 0
        for unit in units:
            if unit >= done and _is_near(layout, tumours, unit) and (length := length_at(layout, unit, done)):
                done = length.end
                yield length

    def _field_before(self, layout: Layout, position: int) -> re.Match[str] | None:
        names = layout.starts(self._name_anchors)
        first = bisect_left(names, position - _REACH)
        if first == len(names) or names[first] >= position:
            return None
        return layout.before(self._field, position, min(_REACH, position - names[first] + _BEFORE_NAME))

    def _subject(self, layout: Layout, length: Length) -> str | None:
        """The words about the tumour that the length measures, if it measures one."""
        low, begin = layout.low, length.begin
        clause = layout.clause_start(begin, _REACH)
        if tumour := self._tumour_after.match(low, length.end):
            return _after_last_length(low[max(clause, begin - 25) : begin]) + low[begin : tumour.end() + 8]
        if _BARE_NAME.fullmatch(low, clause, begin):
            return self._subject_above(layout, clause)
        tumour = self._last_tumour.match(low, clause, begin)
        if not tumour or not self._measures(layout, tumour.end(), length):
            return None
        subject = low[max(clause, tumour.end() - 45) : begin].rpartition(";")[2]
        # "invasive carcinoma, 8 mm, with DCIS spanning 45 mm"
        is_mixed = find_in_situ(subject) and find_invasive(subject)
        return _after_last_length(subject) if is_mixed else subject

    def _subject_above(self, layout: Layout, line: int) -> str | None:
        """The tumour that a form names above a field such as "Size:", if it names nothing else since."""
        tumour = self._last_tumour.match(layout.low, max(0, line - _REACH), line)
        if not tumour or self._other_thing.search(layout.low, tumour.end(), line):
            return None
        return layout.low[layout.clause_start(tumour.end(), 45) : layout.clause_end(tumour.end(), 12)]

    def _measures(self, layout: Layout, tumour_end: int, length: Length) -> bool:
        """Whether nothing between a tumour and a later length shows that to be of something else."""
        low, begin = layout.low, length.begin
        if layout.before(_ACCOMPANIES, begin, 30) and _OTHER_NOUN_AFTER.match(low, length.end):
            return False
        between = low[tumour_end:begin]
        if not self._other_between.search(_EARLIER_ASIDE.sub("", between)):
            is_of_other = " of " in between and self._other_quantity.search(between)
            return not (is_of_other or (self._organ.search(between) and self._organ_measured.search(between)))
        is_resumed = layout.before(_CHANGED_TO, begin, 100) or _LANDMARK.search(low, tumour_end, begin)
        return bool(is_resumed) and not self._other_thing.search(low, tumour_end, begin)


def _is_near(layout: Layout, tumours: list[int], unit: int) -> bool:
    """Whether a word for a tumour stands in the length's sentence, or shortly before it as a field's name."""
    nearest = bisect_left(tumours, max(unit - _REACH - 30, layout.clause_start(unit, _REACH + 30) - 60))
    return nearest < len(tumours) and (tumours[nearest] < unit or tumours[nearest] < layout.clause_end(unit, 100))


def _field_subject(layout: Layout, field: re.Match[str]) -> str:
    return layout.low[layout.clause_start(field.start(), 30) : field.end()]


def _after_last_length(words: str) -> str:
    return _LENGTH_BEFORE.split(words)[-1]
