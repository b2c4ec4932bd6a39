"""Holds each event against what else its note shows: its sites, its section, its specimen and the assertion rules."""

from collections import defaultdict

from ocpipe.patients.chart import ChartNote
from ocpipe.patients.course.events import HISTORY_SECTIONS, TREATMENTS, Event, predates
from ocpipe.patients.course.metastasis import is_distant_site
from ocpipe.patients.model import Tumour
from ocpipe.patients.reading import Rank
from ocpipe.pipeline.lexicon import Meanings
from ocpipe.typesystem import own
from ocpipe.typesystem.frame_kinds import DENIED, FACT, OTHER_PERSON, UNREAL

# On held-out training notes, most treatments below this confidence are wrong unless the lexicon and the cues agree.
_SURE_ALONE = 0.6
_SURE_AT_ALL = 0.4
_SURE_IN_A_PLAN = 0.85
_PLANS = ("plan", "assessment_and_plan")


def apply_doubts(events: list[Event], tumours: list[Tumour]) -> list[Event]:
    """Returns the events without those that are none, and corrects the type, modality or sites of the others."""
    diagnosed = {each.evidence.note for tumour in tumours for each in tumour.diagnoses if each.rank >= Rank.GROSS}
    denials = defaultdict(list)
    for event in events:
        if event.modality == DENIED:
            denials[event.note].append(event)
    for event in events:
        # To go on with a treatment, or not to finish it, the patient must have had it.
        if "was_given" in event.qualifiers and event.modality != OTHER_PERSON:
            event.modality, event.confidence = FACT, max(event.confidence, _SURE_IN_A_PLAN)
    kept = [event for event in events if not _is_no_treatment(event, tumours, diagnosed)]
    for event in (event for event in kept if event.modality == FACT):
        if event.type in ("metastasis", "nodal_spread"):
            _correct_spread(event)
        if _is_question(event, denials[event.note]) or (event.type in TREATMENTS and _is_item_of_plan(event)):
            event.modality = UNREAL
        _correct_side(event)
    return kept


def _is_no_treatment(event: Event, tumours: list[Tumour], diagnosed: set[ChartNote]) -> bool:
    """`diagnosed` are the pathology reports that find one of the tumours."""
    if event.type not in TREATMENTS or event.modality != FACT:
        return False
    if event.type == "surgery" and _is_of_another_organ(event, tumours):
        is_specimen = event.is_reported and event.note.record["note_kind"] == own.PATHOLOGY
        is_too_early = bool(tumours) and all(predates(event, tumour) for tumour in tumours)
        if is_too_early or (is_specimen and event.note not in diagnosed):
            return True
    return _is_unseconded(event)


def _is_unseconded(event: Event) -> bool:
    least = _SURE_AT_ALL if event.is_asserted or "STOP" in event.roles else _SURE_ALONE
    return event.confidence < least or event.evidence.section == "allergies"


def _is_item_of_plan(event: Event) -> bool:
    if event.note.date and "ahead" in event.qualifiers:
        return True
    is_bare = not event.roles.keys() - {"SITE"} and event.qualifiers.isdisjoint(("ongoing", "recalled", "counted"))
    return is_bare and event.confidence < _SURE_IN_A_PLAN and event.evidence.section in _PLANS


def _is_of_another_organ(event: Event, tumours: list[Tumour]) -> bool:
    regions = {site.organ.region for site in (event.meaning.site, *(site for site, _ in event.sites)) if site}
    own_regions = {"lymph node", *(tumour.organ.region for tumour in tumours if tumour.organ)}
    return not tumours or bool(regions and regions.isdisjoint(own_regions))


def _is_question(event: Event, denials: list[Event]) -> bool:
    """Whether a report's indication names what its findings then deny: "staging for bone mets"."""
    if event.type not in ("metastasis", "recurrence") or event.evidence.section not in HISTORY_SECTIONS:
        return False
    later = (each for each in denials if each.type == event.type and each.evidence.begin > event.evidence.begin)
    return any(each.organs == event.organs and "new" not in each.qualifiers for each in later)


def _correct_spread(event: Event) -> None:
    """The sites say whether it is distant. In a pathology report the specimen is its site, and the primary is not."""
    if event.is_reported and event.tumour and event.note.record["note_kind"] == own.PATHOLOGY:
        _place_in_specimen(event)
    if any(is_distant_site(site, event.tumour) for site, _ in event.sites):
        event.type = "metastasis"
    elif event.organs == {"lymph node"} and event.confidence < _SURE_ALONE:
        event.type = "nodal_spread"


def _place_in_specimen(event: Event) -> None:
    if any(event.tumour and site.organ != event.tumour.organ for site, _ in event.sites):
        return
    note, meanings = event.note, Meanings.of_record(event.note.record)
    parts = (part for part in note.findings("parts") if part["begin"] <= event.evidence.begin < part["end"])
    first = next((part["begin"] for part in parts), event.evidence.sentence_span[0])
    before = (mention for mention in note.findings("mentions") if first <= mention["begin"] < event.evidence.begin)
    for mention in before:
        if site := meanings.of_mention(mention).site:
            event.sites = [(site, note.evidence(mention))] if is_distant_site(site, event.tumour) else event.sites
            return


def _correct_side(event: Event) -> None:
    """An amendment that corrects a tumour's side corrects that of its operation, in the same report."""
    side = event.tumour.cells.get("laterality") if event.tumour and event.side else None
    for wrong in side.conflicts if side else ():
        if side and wrong.value == event.side and any(each.note is event.note for each in wrong.evidence):
            event.side = str(side.value)
