"""Decides which of a patient's tumours each value describes."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from ocpipe.patients.anatomy import NODE
from ocpipe.patients.evidence import Evidence
from ocpipe.patients.note import Note
from ocpipe.patients.sources import Rank
from ocpipe.patients.statements import Statement, heading_place
from ocpipe.patients.tumours import Tumour
from ocpipe.pipeline.record import Record

_ORGAN_OF_KIND = {"er": "breast", "pr": "breast", "gleason": "prostate", "grade_group": "prostate"}
_NOT_OF_A_TUMOUR = ("date", "laterality")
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
    guessed: bool


class Owners:
    """The tumours that one note speaks of. Statements of other people's cancers have no tumour."""

    def __init__(
        self, note: Note, statements: list[Statement], tumours: list[Tumour], homes: dict[Statement, Tumour]
    ) -> None:
        self._note = note
        self._statements = [s for s in statements if s in homes or not s.of_patient or s.named]
        self._starts = [statement.evidence.begin for statement in self._statements]
        self._homes = homes
        weights: Counter[Tumour] = Counter()
        floor = Rank.GROSS if note.is_report else Rank.CLINIC
        for statement in statements:
            if statement in homes and statement.evidence.rank >= floor:
                weights[homes[statement]] += statement.evidence.rank
        self._topics = [tumour for tumour, _ in weights.most_common()]
        known = [t for t in tumours if t.first_mentioned <= (note.date or "~")]
        self._tumours = self._topics + [tumour for tumour in known or tumours if tumour not in self._topics]

    def readings(self) -> Iterator[tuple[Tumour, Reading]]:
        for value in self._note.values:
            if value["kind"] in _NOT_OF_A_TUMOUR or not self._tumours:
                continue
            evidence = Evidence(self._note, value["begin"], value["end"])
            statement, close = self._statement(value)
            if (statement and statement not in self._homes) or self._is_of_benign_specimen(value):
                continue
            tumour, guessed = self._owner(value, statement, close)
            secondary = self._is_secondary(value, statement if close else None, tumour)
            if tumour is None or (secondary and value["kind"] in _ONLY_OF_THE_PRIMARY):
                continue
            if value["kind"].startswith("nodes") and self._is_of_other_axilla(value, tumour):
                continue
            restaged = value["kind"] == "tnm_t" and statement and statement.recurrent
            rank = (
                min(evidence.rank, Rank.HISTORY)
                if secondary and (not value["kind"].startswith(("nodes", "tnm", "stage")) or restaged)
                else evidence.rank
            )
            yield tumour, Reading(value["kind"], value["value"], value.get("detail"), evidence, rank, guessed)

    def _statement(self, value: Record) -> tuple[Statement | None, bool]:
        """The diagnosis that the value goes with, and whether the two share a sentence or a specimen part."""
        note = self._note
        begin, end = note.sentence(value["begin"], value["end"])
        index = bisect_right(self._starts, value["begin"])
        before = self._statements[index - 1] if index else None
        after = self._statements[index] if index < len(self._statements) else None
        if after and after.evidence.begin < end:
            gap = note.low[value["end"] : after.evidence.begin]
            is_adjective = len(gap) < _ADJECTIVE_REACH and not any(
                mark in gap for mark in (";", " and ", " with ", " now ")
            )
            lead = note.low[before.evidence.end : value["begin"]] if before else ","
            if "," in gap and not lead.strip(" ("):  # "left IDC ER+, right ILC ER-"
                is_adjective = False
            if is_adjective or not (before and before.evidence.begin >= begin):
                return after, True
        if before and before.evidence.begin >= begin:
            return before, True
        if part := note.part(value["begin"]):
            inside = [s for s in (before, after) if s and part.begin <= s.evidence.begin < part.end]
            return (inside[0], True) if inside else (None, False)
        if before is None or note.section(before.evidence.begin) != note.section(value["begin"]):
            return None, False
        if (
            not before.of_patient
            and begin - note.sentence(before.evidence.begin, before.evidence.end)[1] > _ADJECTIVE_REACH
        ):
            return None, False
        return (before, False) if not note.part(before.evidence.begin) else (None, False)

    def _owner(self, value: Record, statement: Statement | None, close: bool) -> tuple[Tumour | None, bool]:
        organ = _ORGAN_OF_KIND.get(value["kind"])
        tumours = [t for t in self._tumours if t.site and t.site.name == organ] or self._tumours
        home = self._homes[statement] if statement else None
        if close and home in tumours and statement and statement.site and not statement.metastatic:
            return home, False
        unplaced = not self._note.places_in(*self._note.sentence(value["begin"], value["end"]))
        if unplaced and home in tumours and not self._note.is_report and value["kind"] != "size_mm":
            return home, False  # "… right breast cancer with left axillary nodes. ER negative."
        placed, elsewhere = self._by_place(value, tumours)
        if value["kind"] == "size_mm" and elsewhere and not self._note.is_report:
            return None, False
        if len(placed) == 1:
            return placed[0], False
        if home in (placed or tumours):
            return home, False
        if value["kind"] in ("size_mm", "grade", "margins") and not (placed or self._note.is_report):
            return None, False
        candidates = placed or tumours
        rivals = [tumour for tumour in candidates if tumour in self._topics] or candidates
        return candidates[0], len(rivals) > 1 and (self._note.is_report or not self._topics)

    def _by_place(self, value: Record, tumours: list[Tumour]) -> tuple[list[Tumour], bool]:
        """The tumours of the organ and side named with the value; and whether that is a place without a tumour."""
        note = self._note
        part = note.part(value["begin"])
        begin, end = (part.begin, part.heading_end) if part else note.sentence(value["begin"], value["end"])
        if not part and not note.places_in(begin, end) and not note.sides_in(begin, end):
            begin = max(begin - _REACH, note.section_start(value["begin"]))
            if (previous := note.part(begin)) is not None:
                begin = previous.end
            end = value["begin"]

        def distance(offset: int) -> int:
            return abs(offset - int(value["begin"]))

        place = min(note.places_in(begin, end), key=lambda place: distance(place.begin), default=None)
        side = min(note.sides_in(begin, end), key=lambda side: distance(side.begin), default=None)
        placed = tumours
        if place and (place.site.name != NODE or value["kind"] == "size_mm"):
            placed = [tumour for tumour in tumours if tumour.site and tumour.site.region == place.site.region]
        if side and side.name != "bilateral":
            placed = [tumour for tumour in placed if tumour.side in (None, side.name)]
        return (placed if place or side else []), not placed

    def _is_of_benign_specimen(self, value: Record) -> bool:
        """A polyp's margin or a gallbladder's node, in a report that finds no cancer."""
        place = None if self._topics else heading_place(self._note, value["begin"])
        if place is None or place.site.name == NODE:
            return False
        return all(tumour.site and tumour.site.region != place.site.region for tumour in self._tumours)

    def _is_of_other_axilla(self, value: Record, tumour: Tumour) -> bool:
        """Nodes that came out with the other breast are not this tumour's."""
        note, part = self._note, self._note.part(value["begin"])
        if not (part and tumour.side and tumour.site and tumour.site.name == "breast"):
            return False
        sides = {side.name for side in note.sides_in(part.begin, part.heading_end)}
        return bool(sides) and sides.isdisjoint((tumour.side, "bilateral")) and note.has_both_breasts

    def _is_secondary(self, value: Record, statement: Statement | None, tumour: Tumour | None) -> bool:
        """Whether the value comes from a metastasis, a recurrence or the other side's specimen."""
        if statement and (statement.recurrent or (statement.metastatic and statement.evidence.rank >= Rank.GROSS)):
            return True
        part = self._note.part(value["begin"])
        if part is None or tumour is None or tumour.site is None:
            return False
        place, sides = heading_place(self._note, value["begin"]), self._note.sides_in(part.begin, part.heading_end)
        if tumour.side and sides and {side.name for side in sides}.isdisjoint((tumour.side, "bilateral")):
            return True
        if (
            place is None
            or place.site.region == tumour.site.region
            or (statement and statement.site is tumour.site and not statement.metastatic)
        ):
            return False
        return place.site.seeded and value["kind"] != "margins"
