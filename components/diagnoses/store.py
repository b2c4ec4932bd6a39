"""Stores a note's diagnoses, each with the words that give its site and side."""

from ocpipe.components.diagnoses.cancer import Cancer
from ocpipe.components.diagnoses.finder import find_cancers
from ocpipe.components.diagnoses.findings import Findings, Side
from ocpipe.components.diagnoses.measures import weigh_measures
from ocpipe.components.diagnoses.sides import SideFinder
from ocpipe.components.diagnoses.sites import Choice, SiteChooser
from ocpipe.components.diagnoses.values import tie_values
from ocpipe.components.diagnoses.words import Words
from ocpipe.pipeline.document import Annotation, Document
from ocpipe.typesystem import own
from ocpipe.typesystem.frame_kinds import FACT, SUSPECTED


def add_diagnoses(document: Document, words: Words) -> None:
    note = Findings(document, words)
    cancers = find_cancers(note)
    diagnoses = []
    if cancers:
        sites = SiteChooser(note, cancers)
        choices = {cancer: sites.choose(cancer) for cancer in cancers if cancer.modality in (FACT, SUSPECTED)}
        sides = SideFinder(note, sites.roles, choices)
        for cancer in cancers:
            if choice := choices.get(cancer):
                diagnoses.append(_add(document, cancer, choice, sides.find(cancer, choice)))
            else:
                diagnoses.append(_add(document, cancer, sites.as_named(cancer), None))
    tie_values(note, diagnoses)
    weigh_measures(note)


def _add(document: Document, cancer: Cancer, choice: Choice, side: Side | None) -> Annotation:
    place, site = None, None
    if choice.organ:
        # The subsite, where one is stated.
        place = max(choice.places, key=lambda place: len(place.site.within), default=None)
        site = place.site.concept if place else choice.organ.concept
    elements = [
        document.add(own.DIAGNOSIS_ELEMENT, words.begin, words.end, role=role)
        for role, words in (("SITE", place), ("SIDE", side))
        if words
    ]
    return document.add(
        own.DIAGNOSIS,
        cancer.begin,
        cancer.end,
        modality=cancer.modality,
        histology=cancer.histology.concept if cancer.histology else None,
        site=site,
        siteBasis=choice.basis if site or choice.basis == own.NAMED else None,
        confidence=round(choice.confidence, 3),
        side=side.name if side else None,
        status=cancer.status,
        historical=cancer.is_historical,
        event=cancer.event,
        frameElements=document.array(elements),
    )
