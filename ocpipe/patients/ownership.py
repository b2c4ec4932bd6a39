"""Decides which of a patient's tumours each value describes."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from ocpipe.patients.anatomy import NODE, site_named
from ocpipe.patients.bystanders import STAINS, in_situ_stains, is_of_benign_tumour
from ocpipe.patients.dating import is_a_year_after
from ocpipe.patients.events import find_recurrence
from ocpipe.patients.evidence import Evidence
from ocpipe.patients.histology import is_in_situ
from ocpipe.patients.location import heading_place
from ocpipe.patients.note import Note
from ocpipe.patients.sources import Rank
from ocpipe.patients.statement import Statement
from ocpipe.patients.tumour import Tumour

_ORGAN_OF_KIND = {"er": "breast", "pr": "breast", "gleason": "prostate", "grade_group": "prostate"}
_NOT_OF_A_TUMOUR = ("date", "laterality")
_STAGING = ("tnm_t", "tnm_n", "tnm_m", "stage")
_NODES = ("nodes_positive", "nodes_examined")
# Said of a metastasis or a recurrence, these do not describe the primary.
_ONLY_OF_THE_PRIMARY = ("size_mm", "margins", "grade")
_ADJECTIVE_REACH = 70
_REACH = 400


class Reading(NamedTuple):
    """`guessed` is whether the note speaks of several tumours and does not say which this value belongs to."""

    kind: str
    value: str | int | float
    detail: str | None
    evidence: Evidence
    rank: Rank
    guessed: bool = False
    in_situ: bool = False


class Owners:
    """The tumours that one note speaks of. Statements of other people's cancers have no tumour."""

    def __init__(
        self, note: Note, statements: list[Statement], tumours: list[Tumour], homes: dict[Statement, Tumour]
    ) -> None:
        self._note = note
        self._statements = [s for s in statements if s in homes or not s.of_patient or s.named]
        self._starts = [statement.evidence.begin for statement in self._statements]
        self._homes = homes
        floor = Rank.GROSS if note.is_report else Rank.CLINIC
        current = [statement for statement in statements if statement in homes and statement.rank >= floor]
        weights: Counter[Tumour] = Counter()
        for statement in current:
            weights[homes[statement]] += statement.rank
        self._topics = [tumour for tumour, _ in weights.most_common()]
        known = [tumour for tumour in tumours if tumour.first_mentioned <= (note.date or "~")]
        self._tumours = self._topics + [tumour for tumour in known or tumours if tumour not in self._topics]
        invasive = {homes[s] for s in current if not is_in_situ(s.histology) and s.histology != "carcinoma"}
        in_situ = {homes[statement] for statement in current if is_in_situ(statement.histology)}
        self._only_in_situ = in_situ - invasive if note.is_report else set()
        self._in_situ_stains = set(in_situ_stains(note))

    def readings(self) -> Iterator[tuple[Tumour, Reading]]:
        for value in self._note.values if self._tumours else ():
            kind, evidence = value["kind"], Evidence(self._note, value["begin"], value["end"])
            if kind in _NOT_OF_A_TUMOUR or self._is_of_no_cancer(kind, evidence):
                continue
            statement, close = self._statement(evidence)
            if statement and statement not in self._homes:
                continue
            tumour, guessed = self._owner(kind, evidence, statement, close)
            if tumour and (rank := self._rank(kind, evidence, statement if close else None, tumour)):
                in_situ = value.get("detail") == "in situ" or self._is_of_in_situ_part(kind, evidence, tumour)
                yield tumour, Reading(kind, value["value"], value.get("detail"), evidence, rank, guessed, in_situ)

    def _rank(self, kind: str, value: Evidence, statement: Statement | None, tumour: Tumour) -> Rank | None:
        """None where the value says nothing of the primary. What may hold for it as well counts as history does."""
        if self._has_recurred(value, tumour):
            return None if kind in (*_ONLY_OF_THE_PRIMARY, *_NODES) else Rank.HISTORY
        if kind in _NODES:
            return None if self._is_of_other_axilla(value, tumour) else value.rank
        if not self._is_secondary(kind, value, statement, tumour):
            return value.rank
        if kind in _STAGING and not (kind == "tnm_t" and statement and statement.recurrent):
            return value.rank
        return None if kind in _ONLY_OF_THE_PRIMARY else min(value.rank, Rank.HISTORY)

    def _is_of_in_situ_part(self, kind: str, value: Evidence, tumour: Tumour) -> bool:
        if kind in STAINS and value.begin in self._in_situ_stains:
            return True
        is_of_specimen = kind in (*STAINS, "size_mm", "grade") and value.rank >= Rank.GROSS
        return is_of_specimen and tumour in self._only_in_situ and "invasive" not in value.wording

    def _statement(self, value: Evidence) -> tuple[Statement | None, bool]:
        """The diagnosis that the value goes with, and whether the two share a sentence or a specimen part."""
        note, (begin, end) = self._note, value.sentence
        index = bisect_right(self._starts, value.begin)
        before = self._statements[index - 1] if index else None
        after = self._statements[index] if index < len(self._statements) else None
        shares_sentence = before and before.evidence.begin >= begin
        if after and after.evidence.begin < end and not (before and shares_sentence and _trails(value, before, after)):
            return after, True
        if shares_sentence:
            return before, True
        if part := note.part(value.begin):
            inside = [s for s in (before, after) if s and part.begin <= s.evidence.begin < part.end]
            return (inside[0], True) if inside else (None, False)
        if before is None or note.part(before.evidence.begin):
            return None, False
        is_far = not before.of_patient and begin - before.evidence.sentence[1] > _ADJECTIVE_REACH
        return None if is_far or note.section(before.evidence.begin) != note.section(value.begin) else before, False

    def _owner(
        self, kind: str, value: Evidence, statement: Statement | None, close: bool
    ) -> tuple[Tumour | None, bool]:
        organ = _ORGAN_OF_KIND.get(kind)
        tumours = [t for t in self._tumours if t.site and t.site.name == organ] or self._tumours
        if organ == "prostate":
            tumours = [tumour for tumour in tumours if tumour.site in (None, site_named(organ))]
        if not tumours:
            return None, False
        if kind in _STAGING and (labelled := self._by_label(value, tumours)):
            return labelled, False
        home = self._homes[statement] if statement else None
        if close and home in tumours and statement and statement.site and not statement.metastatic:
            return home, False
        unplaced = not self._note.places_in(*value.sentence)
        if unplaced and home in tumours and not self._note.is_report and kind != "size_mm":
            return home, False  # "… right breast cancer with left axillary nodes. ER negative."
        placed, elsewhere = self._by_place(kind, value, tumours)
        if kind == "size_mm" and elsewhere and not self._note.is_report:
            return None, False
        if len(placed) == 1:
            return placed[0], False
        if home in (placed or tumours):
            return home, False
        if kind in _ONLY_OF_THE_PRIMARY and not (placed or self._note.is_report):
            return None, False
        candidates = placed or tumours
        rivals = [tumour for tumour in candidates if tumour in self._topics] or candidates
        return candidates[0], len(rivals) > 1 and (self._note.is_report or not self._topics)

    def _by_label(self, value: Evidence, tumours: list[Tumour]) -> Tumour | None:
        """ "Stage: bladder pT3a pN2; prostate pT2 pN0" """
        begin, end = value.sentence
        if len(tumours) == 1 or bisect_right(self._starts, begin) < bisect_right(self._starts, end):
            return None
        for place in self._note.places_in(begin, value.begin)[-1:]:
            named = [tumour for tumour in tumours if tumour.lies_in(place.site)]
            return named[0] if len(named) == 1 else None
        return None

    def _by_place(self, kind: str, value: Evidence, tumours: list[Tumour]) -> tuple[list[Tumour], bool]:
        """The tumours of the organ and side named with the value; and whether that is a place without a tumour."""
        note = self._note
        part = note.part(value.begin)
        begin, end = (part.begin, part.heading_end) if part else value.sentence
        if not part and not note.places_in(begin, end) and not note.sides_in(begin, end):
            begin = max(begin - _REACH, note.section_start(value.begin))
            if (previous := note.part(begin)) is not None:
                begin = previous.end
            end = value.begin

        def distance(offset: int) -> int:
            return abs(offset - value.begin)

        place = min(note.places_in(begin, end), key=lambda place: distance(place.begin), default=None)
        side = min(note.sides_in(begin, end), key=lambda side: distance(side.begin), default=None)
        placed = tumours
        if place and (place.site.name != NODE or kind == "size_mm"):
            placed = [tumour for tumour in tumours if tumour.lies_in(place.site)]
        if side and side.name != "bilateral":
            placed = [tumour for tumour in placed if tumour.side in (None, side.name)]
        return (placed if place or side else []), not placed

    def _is_of_no_cancer(self, kind: str, value: Evidence) -> bool:
        """A meningioma's grade; or a gallbladder's node, in a report that finds no cancer."""
        note, part = self._note, self._note.part(value.begin)
        if kind not in (*_STAGING, *_NODES) and is_of_benign_tumour(kind, value, self._starts):
            return True
        place = None if self._topics or not part else heading_place(note, value.begin)
        if place is None or place.site.name == NODE:
            return False
        return all(tumour.site and not tumour.lies_in(place.site) for tumour in self._tumours)

    def _has_recurred(self, value: Evidence, tumour: Tumour) -> bool:
        """Whether a pathologist found this in a recurrence: one that the history names, or long after the resection."""
        if value.rank < Rank.GROSS:
            return False
        return is_a_year_after(self._note.date, tumour.first_resected) or self._is_sent_as_recurrence

    @cached_property
    def _is_sent_as_recurrence(self) -> bool:
        recurrence = find_recurrence([self._note], self._tumours) if len(self._tumours) == 1 else None
        return bool(recurrence and any(evidence.rank == Rank.HISTORY for evidence in recurrence.evidence))

    def _is_of_other_side(self, value: Evidence, tumour: Tumour) -> bool:
        part = self._note.part(value.begin)
        sides = {side.name for side in self._note.sides_in(part.begin, part.heading_end)} if part else set()
        return bool(tumour.side and sides and sides.isdisjoint((tumour.side, "bilateral")))

    def _is_of_other_axilla(self, value: Evidence, tumour: Tumour) -> bool:
        """Nodes that came out with the other breast are not this tumour's."""
        of_breast = tumour.site is site_named("breast")
        return of_breast and self._is_of_other_side(value, tumour) and self._note.has_both_breasts

    def _is_secondary(self, kind: str, value: Evidence, statement: Statement | None, tumour: Tumour) -> bool:
        """Whether the value comes from a metastasis, a recurrence or the other side's specimen."""
        if statement and (statement.recurrent or (statement.metastatic and statement.rank >= Rank.GROSS)):
            return True
        if self._is_of_other_side(value, tumour):
            return True
        place = heading_place(self._note, value.begin)
        if place is None or tumour.site is None or tumour.lies_in(place.site):
            return False
        is_of_own_organ = statement and statement.site is tumour.site and not statement.metastatic
        return place.site.seeded and kind != "margins" and not is_of_own_organ


def _trails(value: Evidence, before: Statement, after: Statement) -> bool:
    """Whether a value between two diagnoses is the first's, as in "left IDC ER+, right ILC ER-"."""
    low = value.note.low
    gap = low[value.end : after.evidence.begin]
    if len(gap) >= _ADJECTIVE_REACH or any(mark in gap for mark in (";", " and ", " with ", " now ")):
        return True
    return "," in gap and not low[before.evidence.end : value.begin].strip(" (")
