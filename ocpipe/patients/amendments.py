"""What an addendum or a reissued report takes back. Applied to a patient's notes before anything is read from them."""

import re
from collections.abc import Iterator
from typing import TypeVar

from ocpipe.patients.anatomy import NODE, Place, Side
from ocpipe.patients.dating import is_a_year_after
from ocpipe.patients.diagnoses import read_statements
from ocpipe.patients.evidence import Evidence
from ocpipe.patients.note import Correction, Note
from ocpipe.patients.sources import Rank
from ocpipe.pipeline.spans import Span

Word = TypeVar("Word", Place, Side)

_AMENDED = r"(?:amended|corrected|revised)"
_REISSUED = re.compile(
    rf"\b{_AMENDED}(?: (?:surgical|pathology|final))* (?:report|diagnosis)|reason for (?:amend|revis)"
)
_AMENDING_HEADING = re.compile(r"amend|correction|revision|(?:corrected|revised) (?:\w+ ){0,2}(?:report|diagnosis)")
_CORRECTING = re.compile(r"\b(?:amend|correct|revis|changed|reclassif|mislabel|erro|incorrect|should (?:read|be))")
# "The diagnosis is revised to", but not "the diagnosis is not changed".
_NEW_DIAGNOSIS = re.compile(
    rf"diagnosis (?:(?!not|no\b)\w+ ){{0,5}}(?:{_AMENDED}|changed)|{_AMENDED} (?:final )?diagnosis|reclassified"
)
_BENIGN = re.compile(
    r"\b(?:benign|(?:no|negative for)(?: evidence of)? (?:[a-z]*carcinoma|malignancy|melanoma|cancer))"
)
_OF_A_DETAIL = re.compile(r"\b(?:nodes?|margins?|parts?|residual)\b")
_OF_ANOTHER_SPECIMEN = re.compile(r"history|separate|contralateral|\b(?:other|also)\b")
_OF_THE_SIDE = re.compile(r"laterality|\bside\b")
# "The specimen is from the ", "should read "
_PUT_RIGHT = re.compile(r"(?:(?:specimen|biopsy|tissue) (?:is|was) (?:\w+ )?from|should (?:read|be)) (?:the )?\W?\Z")
_PART_NAMED = re.compile(r"\b(?:part|specimen) #?([a-z]|\d\d?)\b")
_SIDE_WORDS = {"left", "right", "lt", "rt"}
_OTHER_SIDE = {"left": "right", "right": "left"}
_SHARED_WORDS = 0.9
_REPORTS_BACK = 20
_LEAD = 45


def apply_amendments(notes: list[Note]) -> None:
    """`notes` are in order of date."""
    reports: list[Note] = []
    for note in filter(lambda note: note.is_report, notes):
        recent = [report for report in reports[-_REPORTS_BACK:] if not is_a_year_after(note.date, report.date)]
        corrections = list(_corrections(note))
        for _, begin, end in corrections:
            if note.section(begin) != "diagnosis":
                note.rerank((begin, end), Rank.ADDENDUM)
        if _is_whole_report(note):
            _demote_original_diagnosis(note)
            if _REISSUED.search(note.low):
                _withdraw_earlier_issue(note, recent, any(map(_speaks_of_side, corrections)))
            reports.append(note)
            amended = note
        else:
            amended = next((report for report in reversed(recent) if _may_amend(note, report)), note)
        for passage in corrections:
            _correct_side(passage, amended)
            _correct_site(passage, amended)
            _correct_diagnosis(passage, amended)


def _is_whole_report(note: Note) -> bool:
    """Or else an addendum that came as a note of its own."""
    findings = (mention for mention in note.mentions if mention["code"].startswith("cancer:"))
    return bool(_diagnoses(note)) or any(note.rank(mention["begin"]) == Rank.PATHOLOGY for mention in findings)


def _may_amend(addendum: Note, report: Note) -> bool:
    return not addendum.regions or not addendum.regions.isdisjoint(report.regions)


def _diagnoses(note: Note) -> list[tuple[str, Span]]:
    return [(heading, span) for name, heading, span in note.sections() if name == "diagnosis"]


def _corrections(note: Note) -> Iterator[Evidence]:
    for name, heading, span in note.sections():
        if _AMENDING_HEADING.search(heading) or (name == "addendum" and _CORRECTING.search(note.low, *span)):
            yield Evidence(note, *span)


def _demote_original_diagnosis(note: Note) -> None:
    """It still gives what a revised diagnosis beside it does not speak of."""
    originals = [span for heading, span in _diagnoses(note) if not _AMENDING_HEADING.search(heading)]
    if len(originals) < len(_diagnoses(note)):
        for span in originals:
            note.rerank(span, Rank.PATHOLOGY)


def _speaks_of_side(passage: Evidence) -> bool:
    return bool(_corrected_side(passage) or _OF_THE_SIDE.search(passage.words))


def _withdraw_earlier_issue(note: Note, reports: list[Note], side_may_differ: bool) -> None:
    """That is the last report on the same specimens."""
    ignored = _SIDE_WORDS if side_may_differ else set()

    def words(text: str) -> frozenset[str]:
        return frozenset(re.findall(r"[a-z]{2,}", text)) - ignored

    def specimens(report: Note) -> dict[Span, frozenset[str]]:
        return {(part.begin, part.end): words(report.low[part.begin : part.heading_end]) for part in report.parts}

    reissued, all_words = set(specimens(note).values()), words(note.low)
    for earlier in reversed(reports):
        own, own_words = specimens(earlier), words(earlier.low)
        repeated = [span for span, heading in own.items() if heading in reissued]
        is_copy = not own and len(own_words & all_words) >= _SHARED_WORDS * len(own_words)
        if repeated or is_copy:
            for span in repeated if len(repeated) < len(own) else [(0, len(earlier.low))]:
                earlier.rerank(span, Rank.PROVISIONAL)
            return


def _told_apart(passage: Evidence, words: list[Word]) -> tuple[list[Word], list[Word]]:
    """Of the sides or organs in a correction, those that it takes back and those that it puts in their place."""
    said = [(word, Evidence(passage.note, word.begin, word.end)) for word in words]
    said = [(word, evidence) for word, evidence in said if not _OF_ANOTHER_SPECIMEN.search(evidence.wording)]
    wrong = [word for word, evidence in said if evidence.is_withdrawn]
    return wrong, [word for word, _ in said if word not in wrong]


def _is_put_right(note: Note, word: Place | Side) -> bool:
    return bool(_PUT_RIGHT.search(Evidence(note, word.begin, word.end).lead(_LEAD)))


def _corrected_side(passage: Evidence) -> Side | None:
    note, begin, end = passage
    wrong, right = _told_apart(passage, [side for side in note.sides_in(begin, end) if side.name in _OTHER_SIDE])
    if len({side.name for side in right}) != 1:
        return None
    return right[0] if wrong or _OF_THE_SIDE.search(passage.words) or _is_put_right(note, right[0]) else None


def _scopes(passage: Evidence, report: Note) -> list[Span]:
    """The parts that the correction names, or else the rest of the report."""
    labels = {label.upper() for label in _PART_NAMED.findall(passage.words)}
    parts = [(part.begin, part.end) for part in report.parts if part.label in labels]
    return parts or [(0, len(report.low))]


def _described(passage: Evidence, report: Note, words: list[Word]) -> list[Word]:
    """Those that the correction may mean: not its own, nor those of the patient's history."""
    scopes = _scopes(passage, report)
    return [
        word
        for word in words
        if any(begin <= word.begin < end for begin, end in scopes)
        and not (report is passage.note and passage.begin <= word.begin < passage.end)
        and report.rank(word.begin) != Rank.HISTORY
    ]


def _correct_side(passage: Evidence, report: Note) -> None:
    if not (right := _corrected_side(passage)):
        return
    sides = _described(passage, report, report.sides)
    if any(side.name == right.name and report.rank(side.begin) == Rank.FINAL for side in sides):
        return  # The diagnosis is already put right, or has both sides.
    wrong = {side for side in sides if side.name == _OTHER_SIDE[right.name]}
    report.sides = [side._replace(name=right.name) if side in wrong else side for side in report.sides]
    report.corrections |= {side.begin: Correction(side.name, passage.note, right.begin, right.end) for side in wrong}


def _correct_site(passage: Evidence, report: Note) -> None:
    note, begin, end = passage
    withdrawn, right = _told_apart(passage, [place for place in note.places_in(begin, end) if place.site.name != NODE])
    if len({place.site for place in right}) != 1 or not (withdrawn or _is_put_right(note, right[0])):
        return
    places = _described(passage, report, report.places)
    diagnosed = {place.site for place in places if report.rank(place.begin) == Rank.FINAL and place.site.name != NODE}
    sites = {place.site for place in withdrawn} or (diagnosed if len(diagnosed) == 1 else set())
    wrong = {place for place in places if place.site in sites - {right[0].site}}
    report.places = [place._replace(site=right[0].site) if place in wrong else place for place in report.places]
    report.corrections |= {place.begin: Correction(place.site.name, note, *right[0][1:]) for place in wrong}


def _correct_diagnosis(passage: Evidence, report: Note) -> None:
    """A new diagnosis without a cancer withdraws the whole report, unless it is that of a node or a margin."""
    note, begin, end = passage
    if not _NEW_DIAGNOSIS.search(passage.words):
        return
    note.new_diagnoses.append((begin, end))
    has_cancer = any(begin <= statement.evidence.begin < end for statement in read_statements(note))
    is_benign = _BENIGN.search(passage.words) or any(begin <= at < end for at, _ in note.benign_tumours)
    if is_benign and not has_cancer and not _OF_A_DETAIL.search(passage.words):
        report.rerank((0, len(report.low)), Rank.PROVISIONAL)
        note.rerank((begin, end), Rank.ADDENDUM)
