"""When something that a note mentions took place."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from ocpipe.patients.evidence import Evidence
from ocpipe.patients.note import Note

# A date does not reach across these: "mastectomy, followed by radiation in 2012".
_NEXT_EVENT = re.compile(
    r";|\b(?:followed|then|after|before|prior|s/p|status|but|now|until|through|who|presents?|history"
    r"|treated|underwent|received|started|began|completed|switched|changed|recur\w*|relaps\w*|develop\w*"
    r"|found|new|last|first|originally|initially|revealed|show\w+|compar\w+|not seen|absent)\b"
)
_OWN_VERB = re.compile(
    r"[ ,(]*(?:(?:which|was|were|is|first|originally|initially) )*"
    r"(?:diagnosed|started|began|completed|found|performed)\b"
)
_LATER_EVENT = re.compile(r";|\b(?:followed|then|later|subsequent\w*|now|history|h/o|known|her|his|prior|previous)\b")
_OPENING = re.compile(
    r"[\s\-*(]*(?:(?:on|in|since|from) )?|.*\b(?:diagnos\w+|ct|mri|pet|scan|biopsy|imaging|pathology)"
    r"(?: [a-z/]+){0,8} ",
    re.DOTALL,
)
# A scan dates what it finds, and not the treatment that it judges.
_STUDY = re.compile(r"\b(?:ct|mri|pet|scan|imaging)\b")
_TREATED = re.compile(r"respon|\b(?:after|post|on|s/p)\b")
_WHEN = re.compile(r",? when\b")
_COMPARED = re.compile(r"\bsince the\b|compar")
_ANOTHER_CANCER = re.compile(r"cancer|oma\b|leuk|;")
_OF_THE_PRIMARY = re.compile(r"ectomy|(?:initially|originally) diagnosed")
_ENDED = re.compile(r"\b(?:completed|ending|finished|stopped|discontinued)\b(?!.*\b(?:start|beg[ai]n|underwent|since))")
_ENTRY_OPENS = re.compile(r" ?[:\-] ")
_LONGEST_ENTRY = 300
_REACH = 110


class When(NamedTuple):
    """`stated` is False where the event is only known to be no later than the date, such as that of its note."""

    date: str
    stated: bool
    evidence: Evidence

    def __str__(self) -> str:
        return self.date if self.stated else f"by {self.date}"

    @property
    def order(self) -> tuple[str, bool]:
        """A year sorts after the days that lie in it, since they say more."""
        return f"{self.date}~", not self.stated


def stated_date(evidence: Evidence) -> When | None:
    """The date that follows in the same clause, or else the one that opens it."""
    note, low = evidence.note, evidence.note.low
    begin, end = evidence.sentence
    for date in note.dates_in(evidence.end, min(end, evidence.end + _REACH))[:1]:
        verb = _OWN_VERB.match(low, evidence.end)
        gap = low[verb.end() if verb else evidence.end : date["begin"]]
        if not _NEXT_EVENT.search(gap) and not re.search(r"(?:,|and) (?:on|in) \Z", gap):
            return When(date["value"], True, Evidence(note, date["begin"], date["end"]))
    for date in note.dates_in(max(begin, evidence.begin - 2 * _REACH), evidence.begin)[-1:]:
        clause = max(begin, low.rfind(";", begin, date["begin"]) + 1)
        opens = _OPENING.fullmatch(low, clause, date["begin"]) or re.search(
            r"(?:,|and|then) (?:on|in) \Z", low[clause : date["begin"]]
        )
        opens = None if _COMPARED.search(low, clause, date["begin"]) else opens or _WHEN.match(low, date["end"])
        studied = _STUDY.search(low, clause, date["begin"]) and _TREATED.search(low, date["end"], evidence.begin)
        if opens and not studied and not _LATER_EVENT.search(low, date["end"], evidence.begin):
            return When(date["value"], True, Evidence(note, date["begin"], date["end"]))
    return _date_of_entry(evidence)


def _date_of_entry(evidence: Evidence) -> When | None:
    """In a timeline, a date opens each line: "08/2021: New liver lesions. Biopsy confirmed metastasis." """
    note, begin, _ = evidence
    line = note.low.rfind("\n", max(0, begin - _LONGEST_ENTRY), begin) + 1
    for date in note.dates_in(line, min(begin, line + 4))[:1] if begin - line < _LONGEST_ENTRY else ():
        if _ENTRY_OPENS.match(note.low, date["end"]) and not evidence.is_past:
            return When(date["value"], True, Evidence(note, date["begin"], date["end"]))
    return None


def when(evidence: Evidence) -> When | None:
    stated, written = stated_date(evidence), evidence.note.date
    if stated and not lies_ahead(stated):
        lead = max(evidence.sentence[0], evidence.begin - _REACH)
        ended = _ENDED.search(evidence.note.low, lead, max(stated.evidence.begin, evidence.begin))
        return stated._replace(stated=not ended)
    return When(written, False, evidence) if written else None


def befell(evidence: Evidence) -> When | None:
    """In "recurrent cancer (mastectomy 2012)" and "…, initially diagnosed in 2012", the year is not the event's."""
    own, written = when(evidence), evidence.note.date
    if own and own.stated and _OF_THE_PRIMARY.search(evidence.note.low, evidence.end, own.evidence.begin):
        return When(written, False, evidence) if written else None
    return own


def diagnosed(evidence: Evidence) -> When | None:
    """In "ovarian cancer, treated with surgery in 2002", the cancer is no later than its treatment."""
    note, begin, end = evidence
    own = when(evidence)
    if own and own.stated and _dates_another_matter(note, end, own.evidence.begin):
        return When(note.date, False, evidence) if note.date else None
    if own and own.stated and _names(note, end, own.evidence.begin, "cancer-drug:"):
        return own._replace(stated=False)
    if own is None or not own.stated:
        for date in note.dates_in(end, note.sentence(begin, end)[1])[:1]:
            later = When(date["value"], False, Evidence(note, date["begin"], date["end"]))
            if not _dates_another_matter(note, end, date["begin"]) and not lies_ahead(later):
                return later
    return own


def _dates_another_matter(note: Note, begin: int, date: int) -> bool:
    """In "colon cancer and a stroke in 1998", the year is the stroke's."""
    return bool(_ANOTHER_CANCER.search(note.low, begin, date)) or _names(note, begin, date, "disease:", "finding:smok")


def _names(note: Note, begin: int, end: int, *codes: str) -> bool:
    return any(mention["code"].startswith(codes) for mention in note.mentions_in(begin, end))


def lies_ahead(stated: When) -> bool:
    written = stated.evidence.note.date
    return bool(written and stated.date[: len(written)] > written[: len(stated.date)])


def is_a_year_after(later: str | None, earlier: str | None) -> bool:
    """More than a year, that is. False where either date is unknown."""
    return bool(later and earlier and later > f"{int(earlier[:4]) + 1:04}{earlier[4:]}~")


def earliest(dates: list[When | None]) -> When | None:
    """A stated month or year wins over the date of a note that was written in it."""
    known = [date for date in dates if date]
    first = min(known, key=lambda date: date.order, default=None)
    if first and not first.stated and not first.evidence.note.is_report:
        return min(
            (d for d in known if d.stated and first.date.startswith(d.date)), key=lambda date: date.order, default=first
        )
    return first


def dated_first(evidence: Iterable[Evidence], first: When | None) -> list[Evidence]:
    """With that in front whose sentence gave the date."""
    return sorted(evidence, key=lambda each: not first or each.wording != first.evidence.wording)
