"""Ties each value to what it is said of: a diagnosis, a place, or something that is no cancer."""

import re

from ocpipe.components.diagnoses.findings import NODE, Concept, Findings, Place, Spans
from ocpipe.components.diagnoses.reviews import reviewed_text
from ocpipe.pipeline.document import Annotation, members
from ocpipe.pipeline.spans import Span
from ocpipe.typesystem.frame_kinds import FACT, FRAMES, OTHER_PERSON

_NOT_OF_A_TUMOUR = ("date", "laterality", "ecog")
# What a benign tumour has too. A list of findings often ends with the cancer's margins and stains.
_MEASURES = ("size_mm", "grade", "ki67")
_NEXT_ITEM = re.compile(r";| (?:and|with|now) ")
_ADJECTIVE_REACH = 70
_BENIGN_REACH = 100


def tie_values(note: Findings, diagnoses: list[Annotation]) -> None:
    """Sets the `diagnosis`, `site`, `side` and `about` of each value."""
    values = [value for value in note.values if value.kind not in _NOT_OF_A_TUMOUR]
    if not values:
        return
    owners = Spans([diagnosis for diagnosis in diagnoses if diagnosis.modality in (FACT, OTHER_PERSON)])
    benign = Spans([each for each in note.concepts.all if each.meaning.histology and each.meaning.histology.benign])
    reviewed = reviewed_text(note, FRAMES.name)
    for value in values:
        sentence = note.sentence(value.begin)
        value.diagnosis = _diagnosis(note, owners, value, sentence)
        place = _place(note, value, sentence)
        side = note.side_of(place) if place else None
        if side is None and not note.parts.at(value.begin):
            side = note.side_of_passage(value.begin)
        value.site, value.side = place.site.concept if place else None, side.name if side else None
        value.about = None
        if benign.all and _is_of_benign_tumour(note, value, sentence, benign, owners):
            value.about = "a benign tumour"
        elif reviewed.overlaps(value.begin, value.end) and _was_struck_out(value):
            value.about = "nothing, as a reviewer found"


def _diagnosis(note: Findings, diagnoses: Spans[Annotation], value: Annotation, sentence: Span) -> Annotation | None:
    """The diagnosis in the value's sentence, or else in its specimen part, or else the last one of its section."""
    before, after = diagnoses.around(value.begin)
    shares_sentence = before is not None and before.begin >= sentence[0]
    if after and after.begin < sentence[1] and not (shares_sentence and _trails(note, value, before, after)):
        return after
    if shares_sentence:
        return before
    if part := note.parts.at(value.begin):
        return next((each for each in (before, after) if each and part.begin <= each.begin < part.end), None)
    if before is None or note.parts.at(before.begin) or note.sections.at(before.begin) != note.sections.at(value.begin):
        return None
    is_far = before.modality == OTHER_PERSON and sentence[0] - note.sentence(before.begin)[1] > _ADJECTIVE_REACH
    return None if is_far else before


def _trails(note: Findings, value: Annotation, before: Annotation, after: Annotation) -> bool:
    """Whether a value between two diagnoses is the first one's, as in "left IDC ER+, right ILC ER-"."""
    if value.begin < before.end or after.begin - value.end >= _ADJECTIVE_REACH:
        return True
    gap = note.low[value.end : after.begin]
    return bool(_NEXT_ITEM.search(gap)) or ("," in gap and not note.low[before.end : value.begin].strip(" ("))


def _place(note: Findings, value: Annotation, sentence: Span) -> Place | None:
    """The location of the value's frame, or else the nearest place in its sentence."""
    locations = [each for each in members(value.frame.frameElements) if each.role == "LOCATION"] if value.frame else []
    places = [place for each in locations for place in note.places.overlapping(each.begin, each.end)]
    places = places or list(note.places.within(*sentence))
    if value.kind.startswith("tnm") or value.kind == "stage":
        # "Stage: bladder pT3a pN2; prostate pT2"
        places = [place for place in places if place.begin < value.begin and place.organ.name != NODE] or places
    return min(places, key=lambda place: max(place.begin - value.end, value.begin - place.end), default=None)


def _is_of_benign_tumour(
    note: Findings, value: Annotation, sentence: Span, benign: Spans[Concept], cancers: Spans[Annotation]
) -> bool:
    if value.kind.startswith(("tnm", "stage", "nodes")):
        return False
    before, after = benign.around(value.begin)
    precedes = after and note.is_one_phrase(value.end, after.begin, 3) and "," not in note.low[value.end : after.begin]
    if precedes and value.kind in _MEASURES:  # "2 cm right frontal meningioma"
        return True
    if before is None or value.begin - before.end > _BENIGN_REACH or cancers.within(before.begin, sentence[1]):
        return False
    part = note.parts.at(before.begin)
    if part != note.parts.at(value.begin) or note.sections.at(before.begin) != note.sections.at(value.begin):
        return False
    if before.begin >= sentence[0]:
        # The grade in "adenocarcinoma arising in an adenoma, grade 2" is the cancer's.
        has_cancer = cancers.within(part.begin if part else sentence[0], value.begin)
        return not has_cancer or (
            value.kind in _MEASURES and "arising" not in note.low[has_cancer[-1].end : before.begin]
        )
    if part:
        return value.kind in (*_MEASURES, "margins") and not cancers.within(part.begin, part.end)
    return value.kind in _MEASURES and not note.is_pathology and not cancers.within(*note.sentence(before.begin))


def _was_struck_out(value: Annotation) -> bool:
    """Values are found anew in reviewed text, where a frame has only the size and grade that the reviewer left it."""
    if value.kind not in ("size_mm", "grade") or value.frame is None:
        return False
    return not any(each.begin < value.end and value.begin < each.end for each in members(value.frame.frameElements))
