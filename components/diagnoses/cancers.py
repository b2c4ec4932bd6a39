"""Finds the cancers that a note names, each with its modality, its histology and what it is said to be."""

import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from ocpipe.components.diagnoses.findings import NODE, Concept, Findings, Spans
from ocpipe.pipeline.covered import Covered
from ocpipe.pipeline.document import Annotation, members
from ocpipe.pipeline.invasion import IN_SITU
from ocpipe.pipeline.lexicon import Histology, Site
from ocpipe.pipeline.lexicon.wording import refine
from ocpipe.pipeline.spans import Span
from ocpipe.pipeline.withdrawal import WITHDRAWING
from ocpipe.typesystem import ctakes, own
from ocpipe.typesystem.finding_kinds import MENTIONS
from ocpipe.typesystem.frame_kinds import DENIED, EVENTS, FACT, FRAMES, OTHER_PERSON, SUSPECTED, UNREAL

_STATUS_OF_EVENT = {"metastasis": own.METASTATIC, "nodal_spread": own.METASTATIC, "recurrence": own.RECURRENT}
# "changed from squamous cell ", up to the cancer that no longer holds.
_WITHDRAWN = re.compile(rf"{WITHDRAWING}(?: (?!to\b)[a-z\-]+){{0,4}} \W?\Z")
_IN_SITU_AFTER = re.compile(rf"[ ,.(\-]{{1,3}}(?=in){IN_SITU}")
_LISTING = re.compile(r",? (?:and|&) |, ")
_NEAR = 100


@dataclass
class Cancer:
    """A cancer that a note names. `lead` is where the words begin that may describe it and no earlier one."""

    begin: int
    end: int
    concept: Concept | None
    event: Annotation | None
    frame: Annotation | None = None
    modality: str = FACT
    lead: int = 0
    sentence: Span = (0, 0)
    histology: Histology | None = None
    status: str | None = None
    site_elements: list[Span] = field(default_factory=list)

    @property
    def own_site(self) -> Site | None:
        """The site that its name states or implies."""
        if self.concept and self.concept.meaning.category != "metastasis":
            return self.concept.meaning.site
        return None


def find_cancers(note: Findings) -> list[Cancer]:
    """Events of the type cancer, and the lexicon's cancers on which no event stands, in order."""
    cancers = sorted(_candidates(note), key=lambda cancer: cancer.begin)
    for cancer in cancers:
        frames = note.frames.overlapping(cancer.begin, cancer.end)
        cancer.frame = next((frame for frame in frames if frame.frame != "CANCER_THERAPEUTIC_PROCEDURE"), None)
    cancers = _as_reviewed(note, cancers)
    found: list[Cancer] = []
    for number, cancer in enumerate(cancers):
        cancer.sentence = note.sentence(cancer.begin)
        cancer.lead = min(cancer.begin, max(cancer.sentence[0], cancer.begin - _NEAR, found[-1].end if found else 0))
        limit = min(cancer.sentence[1], cancers[number + 1].begin if number + 1 < len(cancers) else len(note.low))
        cancer.histology = _histology(note, cancer, limit)
        cancer.status = _status(note, cancer)
        if _WITHDRAWN.search(note.low, cancer.lead, cancer.begin):
            cancer.modality = DENIED
        found += _each_listed(note, cancer)
    return found


def _candidates(note: Findings) -> Iterator[Cancer]:
    tumours = Spans([concept for concept in note.concepts.all if _is_tumour(concept)])
    taken = set()
    for event in note.events.all:
        if event.frame != "cancer":
            continue
        concepts = tumours.overlapping(event.begin, event.end)
        concept = max(
            concepts, key=lambda each: (each.meaning.category == "cancer", each.end - each.begin), default=None
        )
        if concept and (concept.begin in taken or (concept.meaning.histology and concept.meaning.histology.benign)):
            continue
        sites = [(element.begin, element.end) for element in members(event.frameElements) if element.role == "SITE"]
        begin, end = (
            (min(concept.begin, event.begin), max(concept.end, event.end)) if concept else (event.begin, event.end)
        )
        taken |= {each.begin for each in concepts}
        yield Cancer(begin, end, concept, event, modality=event.modality, site_elements=sites)
    for concept in tumours.all:
        if concept.begin not in taken and concept.meaning.category == "cancer":
            yield Cancer(concept.begin, concept.end, concept, None, modality=_asserted(concept.mention))


def _is_tumour(concept: Concept) -> bool:
    return concept.meaning.category == "cancer" or concept.meaning.histology is not None


def _asserted(finding: Annotation) -> str:
    """The modality that the assertion of a mention or a frame amounts to."""
    if finding.subject not in (None, ctakes.PATIENT):
        return OTHER_PERSON
    if finding.polarity == ctakes.NEGATED:
        return DENIED
    return UNREAL if finding.conditional else SUSPECTED if finding.uncertainty == 1 else FACT


def _as_reviewed(note: Findings, cancers: list[Cancer]) -> list[Cancer]:
    """In text that a person has checked, a cancer needs an event, or else a frame, or else a mention.

    Which one it needs depends on the kinds of finding that the person was shown. That finding gives the modality.
    """
    if not note.document.select(own.REVIEWED):
        return cancers
    events, frames, mentions = (
        Covered([span for span in note.document.reviewed(kind) if span.basis != own.ASSUMED])
        for kind in (EVENTS.name, FRAMES.name, MENTIONS)
    )
    named = Covered(cancers)
    added = [
        Cancer(frame.begin, frame.end, None, None, frame)
        for frame in note.frames.all
        if frame.frame == "CANCER_DIAGNOSIS"
        and frames.overlaps(frame.begin, frame.end)
        and not named.overlaps(frame.begin, frame.end)
    ]
    kept = []
    for cancer in sorted(cancers + added, key=lambda cancer: cancer.begin):
        if events.overlaps(cancer.begin, cancer.end):
            kept += [cancer] if cancer.event else []
        elif (has_frames := frames.overlaps(cancer.begin, cancer.end)) or mentions.overlaps(cancer.begin, cancer.end):
            checked = cancer.frame if has_frames else cancer.concept.mention if cancer.concept else None
            if checked is not None:
                cancer.modality = _asserted(checked)
                kept.append(cancer)
        else:
            kept.append(cancer)
    return kept


def _histology(note: Findings, cancer: Cancer, limit: int) -> Histology | None:
    """The head's concept, made more specific by the frame's HISTOLOGY elements and by a type that follows it."""
    elements = members(cancer.frame.frameElements) if cancer.frame else []
    spans = [(e.begin, e.end) for e in elements if e.role == "HISTOLOGY" and cancer.lead <= e.begin < limit]
    begin = min([cancer.begin, *(begin for begin, _ in spans)])
    end = max([cancer.end, *(end for _, end in spans)])
    if after := _IN_SITU_AFTER.match(note.low, cancer.end) or note.words["types"].search(
        note.low, end, min(limit, end + 45)
    ):
        end = max(end, after.end())
    head = cancer.concept.meaning.histology if cancer.concept else None
    if cancer.concept and (begin, end) == (cancer.concept.begin, cancer.concept.end):
        return head
    return refine(head, " ".join(note.low[begin:end].split()))


def _status(note: Findings, cancer: Cancer) -> str | None:
    """Whether it is called metastatic, recurrent, residual or a new primary, or was found in a lymph node."""
    for event in note.events.within(cancer.lead, cancer.end + 2):
        is_attached = event.end > cancer.begin or note.is_one_phrase(event.end, cancer.begin, 6)
        if event.frame in _STATUS_OF_EVENT and is_attached and event.modality == cancer.modality:
            return _STATUS_OF_EVENT[event.frame]
    part = note.parts.at(cancer.begin)
    specimen = note.meanings.of_code(part.site).site if part else None
    is_lymphoma = cancer.histology and cancer.histology.lineage == "lymphoma"
    if (cancer.concept and cancer.concept.meaning.category == "metastasis") or (
        specimen and specimen.organ.name == NODE and not is_lymphoma
    ):
        return own.METASTATIC
    if note.words["new_primary"].search(note.low, cancer.lead, min(cancer.sentence[1], cancer.end + _NEAR // 2)):
        return own.NEW_PRIMARY
    return own.RESIDUAL if note.words["residual"].search(note.low, cancer.lead, cancer.begin) else None


def _each_listed(note: Findings, cancer: Cancer) -> list[Cancer]:
    """Makes a cancer of each organ in "breast, ovarian and thyroid cancers"."""
    elements = cancer.site_elements
    if len(elements) < 2 or cancer.histology or elements[-1][0] >= cancer.end:
        return [cancer]
    if not all(_LISTING.fullmatch(note.low, one[1], other[0]) for one, other in itertools.pairwise(elements)):
        return [cancer]
    others = [
        Cancer(
            *element, None, cancer.event, None, cancer.modality, element[0], cancer.sentence, site_elements=[element]
        )
        for element in elements[:-1]
    ]
    cancer.site_elements, cancer.lead = elements[-1:], min(cancer.begin, elements[-2][1])
    return [*others, cancer]
