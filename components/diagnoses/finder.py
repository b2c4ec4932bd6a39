"""Finds the cancers that a note names, each with its modality, its histology and what it is said to be."""

import re
from collections.abc import Iterator

from ocpipe.components.diagnoses.cancer import Cancer, asserted_modality
from ocpipe.components.diagnoses.findings import NODE, Concept, Findings, Spans
from ocpipe.components.diagnoses.histology import find_histology
from ocpipe.components.diagnoses.reviews import as_reviewed
from ocpipe.pipeline.document import Annotation, members
from ocpipe.pipeline.lexicon.wording import meaning_of_short_form
from ocpipe.pipeline.withdrawal import WITHDRAWING
from ocpipe.typesystem import own
from ocpipe.typesystem.frame_kinds import DENIED, FACT, SUSPECTED, UNREAL

_STATUS_OF_EVENT = {"metastasis": own.METASTATIC, "nodal_spread": own.METASTATIC, "recurrence": own.RECURRENT}
# "changed from squamous cell ", up to the cancer that no longer holds.
_WITHDRAWN = re.compile(rf"{WITHDRAWING}(?: (?!to\b)[a-z\-]+){{0,4}} \W?\Z")
# Registries count these where a pathologist finds them, though their names do not say that they are malignant.
_REPORTABLE = {
    f"neoplasm:{name}"
    for name in ("pheochromocytoma", "paraganglioma", "extra-adrenal-paraganglioma", "germ-cell-tumor")
}
# The event model goes by spelling where it has not seen a word, and may so take "melasma" for a cancer.
_SURE_OF_A_NEW_WORD = 0.8
_UNSURE = 0.5
_NEAR = 100
_GLOSS_REACH = 12


def find_cancers(note: Findings) -> list[Cancer]:
    """Events of the type cancer, and the lexicon's cancers on which no event stands, in order."""
    # A form's unticked options are blank in `low`.
    cancers = [cancer for cancer in _candidates(note) if not note.low[cancer.begin : cancer.end].isspace()]
    cancers.sort(key=lambda cancer: cancer.begin)
    for cancer in cancers:
        frames = note.frames.overlapping(cancer.begin, cancer.end)
        cancer.frame = next((frame for frame in frames if frame.frame != "CANCER_THERAPEUTIC_PROCEDURE"), None)
    cancers = as_reviewed(note, cancers)
    for number, cancer in enumerate(cancers):
        previous = cancers[number - 1] if number else None
        _describe(note, cancer, previous, cancers[number + 1].begin if number + 1 < len(cancers) else len(note.low))
    return [cancer for cancer in cancers if _is_credible(cancer)]


def _candidates(note: Findings) -> Iterator[Cancer]:
    tumours = Spans([each for each in note.concepts.all if each.meaning.category == "cancer" or each.meaning.histology])
    events = [event for event in note.events.all if event.frame == "cancer"]
    taken: set[int] = set()
    for event in events:
        yield from _of_event(note, event, tumours, taken)
    for begin, end, meaning, mention in tumours.all:
        is_cancer = meaning.category == "cancer" or (meaning.concept in _REPORTABLE and note.is_pathology)
        if is_cancer and begin not in taken:
            yield Cancer(begin, end, meaning, mention, modality=asserted_modality(mention))


def _of_event(note: Findings, event: Annotation, tumours: Spans[Concept], taken: set[int]) -> Iterator[Cancer]:
    """The event's cancer, and the others of "breast, ovarian and thyroid cancers". Adds their concepts to `taken`."""
    concepts = tumours.overlapping(event.begin, event.end)
    concept = max(concepts, key=lambda each: (each.meaning.category == "cancer", each.end - each.begin), default=None)
    if concept and (concept.begin in taken or (concept.meaning.histology and concept.meaning.histology.benign)):
        return
    taken.update(each.begin for each in concepts)
    sites = []
    for element in (element for element in members(event.frameElements) if element.role == "SITE"):
        listed = [each for each in tumours.within(element.begin, element.end) if each.end <= element.end < event.begin]
        for other in (other for other in listed if other.begin not in taken and not other.meaning.histology):
            taken.add(other.begin)
            yield Cancer(*other, event, site_elements=[(element.begin, element.end)], modality=event.modality)
        sites += [] if listed else [(element.begin, element.end)]
    if concept:
        begin, end = min(concept.begin, event.begin), max(concept.end, event.end)
        yield Cancer(begin, end, concept.meaning, concept.mention, event, site_elements=sites, modality=event.modality)
    else:
        meaning = meaning_of_short_form(note.low[event.begin : event.end])
        yield Cancer(event.begin, event.end, meaning, event=event, site_elements=sites, modality=event.modality)


def _describe(note: Findings, cancer: Cancer, previous: Cancer | None, limit: int) -> None:
    """Fills in what the words between the previous cancer and `limit` say of this one."""
    cancer.sentence = note.sentence(cancer.begin)
    cancer.lead = min(cancer.begin, max(cancer.sentence[0], cancer.begin - _NEAR, previous.end if previous else 0))
    if cancer.modality == UNREAL and not cancer.is_reviewed and _is_surely_own(note, cancer):
        cancer.modality = FACT
    if cancer.modality in (FACT, SUSPECTED) and not cancer.is_reviewed:
        if _WITHDRAWN.search(note.low, cancer.lead, cancer.begin):
            cancer.modality = DENIED
        elif _is_only_likened(note, cancer, previous):
            cancer.modality = UNREAL
    cancer.histology = cancer.meaning.histology
    is_typed = cancer.histology or not cancer.meaning.concept or (cancer.frame and members(cancer.frame.frameElements))
    if is_typed and cancer.modality in (FACT, SUSPECTED):
        cancer.histology = find_histology(
            note, cancer.histology, (cancer.begin, cancer.end), cancer.frame, (cancer.lead, limit)
        )
    spread = _attached_event(note, cancer)
    cancer.status = _STATUS_OF_EVENT[spread.frame] if spread else _status(note, cancer)
    cancer.is_distant = bool(spread and spread.frame == "metastasis")


def _is_surely_own(note: Findings, cancer: Cancer) -> bool:
    """Where the event model is unsure, an affirmed cancer with a side is the patient's: a general remark has none."""
    if not (cancer.event and cancer.mention) or (cancer.event.confidence or 1) >= _UNSURE:
        return False
    sides = note.sides_in(cancer.lead, cancer.begin)
    return (
        bool(sides) and note.is_one_phrase(sides[-1].end, cancer.begin, 2) and asserted_modality(cancer.mention) == FACT
    )


def _is_only_likened(note: Findings, cancer: Cancer, previous: Cancer | None) -> bool:
    """True for "mimicking RCC", "with lobular carcinoma features", and both of "renal cell carcinoma Ab (RCC)"."""
    keys = ("other_meanings",) if cancer.event else ("other_meanings", "looked_for")
    if any(note.words[key].pattern.match(note.low, cancer.end + 1) for key in keys):
        return True
    is_gloss = previous and cancer.begin - previous.end < _GLOSS_REACH and note.low[cancer.begin - 1] == "("
    if is_gloss and previous and previous.modality == UNREAL:
        return True
    likened = note.words["likened"].search(note.low, cancer.lead, cancer.begin)
    return bool(likened and note.is_one_phrase(likened.end(), cancer.begin, 3))


def _attached_event(note: Findings, cancer: Cancer) -> Annotation:
    """The metastasis or recurrence of "metastatic poorly differentiated carcinoma" or "melanoma recurrence"."""
    for event in note.events.within(cancer.lead, cancer.end + 2):
        is_attached = event.end > cancer.begin or note.is_one_phrase(event.end, cancer.begin, 6)
        if event.frame in _STATUS_OF_EVENT and is_attached and event.modality == cancer.modality:
            return event
    return None


def _status(note: Findings, cancer: Cancer) -> str | None:
    if cancer.meaning.category == "metastasis" or _is_in_node(note, cancer):
        return own.METASTATIC
    if note.words["new_primary"].search(note.low, cancer.lead, min(cancer.sentence[1], cancer.end + _NEAR // 2)):
        return own.NEW_PRIMARY
    return own.RESIDUAL if note.words["residual"].search(note.low, cancer.lead, cancer.begin) else None


def _is_in_node(note: Findings, cancer: Cancer) -> bool:
    """Whether it is no lymphoma, and directly follows the heading of a specimen of nodes."""
    part = note.parts.at(cancer.begin)
    specimen = note.meanings.of_code(part.site).site if part else None
    if not (part and specimen and specimen.organ.name == NODE) or cancer.begin - part.heading.end > _NEAR:
        return False
    has_organ = any(place.organ.name != NODE for place in note.places.within(part.heading.end, cancer.begin))
    return not has_organ and not (cancer.histology and cancer.histology.lineage == "lymphoma")


def _is_credible(cancer: Cancer) -> bool:
    is_known = cancer.meaning.concept or cancer.histology or cancer.is_reviewed
    return bool(is_known or (cancer.event.confidence or 1) >= _SURE_OF_A_NEW_WORD)
