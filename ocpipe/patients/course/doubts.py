"""Treatments that the event model reports, but that the rest of the record shows were no treatment of this cancer."""

from ocpipe.patients.course.events import Event
from ocpipe.patients.model import Tumour
from ocpipe.patients.reading import Rank
from ocpipe.typesystem import own
from ocpipe.typesystem.frame_kinds import FACT, UNREAL

# On held-out training notes, most treatments below this confidence are wrong unless the lexicon and the cues agree.
_SURE_ALONE = 0.6
_SURE_IN_A_PLAN = 0.85
_PLANS = ("plan", "assessment_and_plan")
_TREATMENTS = ("drug", "surgery", "radiation")


def apply_doubts(events: list[Event], tumours: list[Tumour]) -> list[Event]:
    """Returns the events without those that are none, and marks a doubtful item of a plan as planned."""
    diagnosed = {each.evidence.note for tumour in tumours for each in tumour.diagnoses if each.rank >= Rank.GROSS}
    kept = []
    for event in events:
        if event.type in _TREATMENTS and event.modality == FACT:
            if _is_unseconded(event) or (event.note not in diagnosed and _removed_no_cancer(event, tumours)):
                continue
            if _is_item_of_plan(event):
                event.modality = UNREAL
            _correct_side(event)
        kept.append(event)
    return kept


def _is_unseconded(event: Event) -> bool:
    is_stop = "STOP" in event.roles
    return event.evidence.section == "allergies" or (
        event.confidence < _SURE_ALONE and not (event.is_asserted or is_stop)
    )


def _is_item_of_plan(event: Event) -> bool:
    is_bare = not event.roles.keys() - {"SITE"} and event.qualifiers.isdisjoint(("ongoing", "recalled", "counted"))
    return is_bare and event.confidence < _SURE_IN_A_PLAN and event.evidence.section in _PLANS


def _removed_no_cancer(event: Event, tumours: list[Tumour]) -> bool:
    """For a pathology report that finds none: a gallbladder or a meningioma, but not the bed of the tumour."""
    if event.type != "surgery" or not event.is_reported or event.note.record["note_kind"] != own.PATHOLOGY:
        return False
    regions = {site.organ.region for site in (event.meaning.site, *(site for site, _ in event.sites)) if site}
    own_regions = {"lymph node", *(tumour.organ.region for tumour in tumours if tumour.organ)}
    return not tumours or bool(regions and regions.isdisjoint(own_regions))


def _correct_side(event: Event) -> None:
    """An amendment that corrects a tumour's side corrects that of its operation, in the same report."""
    side = event.tumour.cells.get("laterality") if event.tumour and event.side else None
    for wrong in side.conflicts if side else ():
        if side and wrong.value == event.side and any(each.note is event.note for each in wrong.evidence):
            event.side = str(side.value)
