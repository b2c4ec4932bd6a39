"""Finds the side of the body on which a cancer arose."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from functools import cached_property

from ocpipe.components.diagnoses.cancer import Cancer
from ocpipe.components.diagnoses.findings import NODE, Findings, Side
from ocpipe.components.diagnoses.sites import Choice
from ocpipe.pipeline.document import Annotation, members
from ocpipe.pipeline.lexicon import Organ
from ocpipe.typesystem import ctakes, own
from ocpipe.typesystem.frame_kinds import FACT

# What ends the side in "breast cancer, right," and "breast cancer (right)".
_CLOSED = re.compile(r" ?(?:[,.;)]|\Z)")
# How much a place's side says of the tumour's, by what the place is the site of. Any other place counts once.
_VOTES = {
    "fact metastasis site": 0,
    "denied": 0,
    "site field": 6,
    "fact cancer site": 6,
    "cancer_diagnosis": 4,
    "tumor_description": 4,
    "fact surgery site": 3,
}
_UNNAMED_VOTES = 1
_CLEAR_MAJORITY = 0.6


class SideFinder:
    """`roles` say what the note's places are the site of, by where they begin. `choices` are the cancers' sites."""

    def __init__(self, note: Findings, roles: Mapping[int, set[str]], choices: Mapping[Cancer, Choice]) -> None:
        self._note = note
        self._roles = roles
        self._of_organ: dict[Organ, Side | None] = {}
        self._own = {cancer: next(self._own_sides(cancer, choice), None) for cancer, choice in choices.items()}
        self._found = {(choices[cancer].organ, side.name) for cancer, side in self._own.items() if side}

    def find(self, cancer: Cancer, choice: Choice) -> Side | None:
        """The side that is said of the cancer itself, or else the one that the note clearly gives its organ."""
        if side := self._own[cancer]:
            return side
        if choice.organ is None or not choice.organ.sides:
            return None
        is_paired = (
            choice.organ.sides == "separate" and not cancer.is_historical and not self._note.parts.at(cancer.begin)
        )
        if (
            is_paired
            and (side := self._note.side_of_passage(cancer.begin))
            and (choice.organ, side.name) in self._found
        ):
            return side
        if choice.organ not in self._of_organ:
            self._of_organ[choice.organ] = self._side_of_organ(choice.organ)
        return self._of_organ[choice.organ]

    def _own_sides(self, cancer: Cancer, choice: Choice) -> Iterator[Side]:
        note, is_local = self._note, cancer.status != own.METASTATIC
        part = note.parts.at(cancer.begin)
        for side in reversed(note.sides_in(cancer.lead, cancer.end)):
            between = note.places.within(side.end, cancer.begin)
            is_own = all(place.organ == choice.organ for place in between) and not (
                part and side.begin < part.heading.end
            )
            if is_own and (side.end > cancer.begin or note.is_one_phrase(side.end, cancer.begin, 5 if is_local else 3)):
                yield side
        if is_local or choice.basis == own.NAMED:
            in_text = [p for p in choice.places if p.begin >= cancer.lead and not (part and p.begin < part.heading.end)]
            for place in in_text:
                side_of_place = note.side_of(place)
                # A bilateral mastectomy does not say that the cancer is bilateral.
                if side_of_place and not (side_of_place.name == "bilateral" and place.category == "surgery"):
                    yield side_of_place
        for begin, end in cancer.site_elements if is_local else ():
            if all(place.organ == choice.organ for place in note.places.overlapping(begin, end)):
                yield from note.sides_in(begin, end)
        for side in note.sides_in(cancer.end + 1, cancer.end + 12) if is_local else ():
            if note.low[cancer.end : side.begin] in (", ", " (") and _CLOSED.match(note.low, side.end):
                yield side
        if part and part.side and is_local:
            yield from self._sides_in_heading(part, choice.organ)

    def _sides_in_heading(self, part: Annotation, organ: Organ | None) -> list[Side]:
        """The side of that organ in a specimen's heading. A heading that names only other organs gives none."""
        note = self._note
        places = note.places.within(part.begin, part.heading.end)
        own_places = [place for place in places if place.organ == organ]
        sides = [side for place in own_places if (side := note.side_of(place))]
        if len({side.name for side in sides}) == 1 or (places and not own_places):
            return sides
        return [side._replace(name=part.side) for side in sides or note.sides_in(part.begin, part.heading.end)]

    def _side_of_organ(self, organ: Organ) -> Side | None:
        """The side that a form states, or else the one that clearly has most votes. The first vote counts double."""
        ballots = [(side, votes) for side, votes in self._ballots(organ) if votes]
        if organ.sides == "separate":
            ballots = [(side, votes) for side, votes in ballots if side.name != "bilateral"]
        totals: Counter[str] = Counter()
        for side, votes in ballots[:1] + ballots:
            totals[side.name] += votes
        for name, count in totals.most_common(1):
            if count >= _CLEAR_MAJORITY * totals.total():
                return next(side for side, _ in ballots if side.name == name)
        return None

    def _ballots(self, organ: Organ) -> list[tuple[Side, int]]:
        note = self._note
        stated = [value for value in note.values if value.kind == "laterality" and value.details]
        if stated and note.is_pathology:
            return [(Side(value.begin, value.end, value.value), 1) for value in stated]
        ballots = []
        for place in note.places.all:
            if place.organ == organ and (side := note.side_of(place)):
                votes = [_VOTES[role] for role in self._roles.get(place.begin, ()) if role in _VOTES] or [1]
                is_telling = all(votes) and (side.name != "bilateral" or max(votes) > _VOTES["fact surgery site"])
                ballots.append((side, max(votes) if is_telling else 0))
        if note.is_pathology and not ballots:
            others = {note.side_of(place) for place in note.places.all if place.organ.name not in (NODE, organ.name)}
            return [(side, 1) for side in note.sides_in(0, len(note.low)) if side not in others]
        return sorted(ballots + self._of_unnamed_organs)

    @cached_property
    def _of_unnamed_organs(self) -> list[tuple[Side, int]]:
        """The sides of tumours and operations whose site names no organ: "a mass in the left thigh"."""
        note = self._note
        findings = [
            event for event in note.events.all if event.frame in ("cancer", "surgery") and event.modality == FACT
        ]
        findings += [frame for frame in note.frames.all if frame.polarity != ctakes.NEGATED]
        spans = {
            (element.begin, element.end)
            for finding in findings
            for element in members(finding.frameElements)
            if element.role in ("SITE", "LOCATION")
        }
        return [
            (side, _UNNAMED_VOTES)
            for span in spans
            if not note.places.overlapping(*span)
            for side in note.sides_in(*span)
        ]
