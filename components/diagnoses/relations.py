"""Says how the places of a note stand to a cancer, and what else each place is the site of."""

import re
from collections.abc import Iterator

from ocpipe.components.diagnoses.cancer import Cancer
from ocpipe.components.diagnoses.findings import Findings, Place
from ocpipe.pipeline.document import members
from ocpipe.pipeline.lexicon import Organ, organ_named
from ocpipe.typesystem import ctakes
from ocpipe.typesystem.frame_kinds import FACT

# The relations of a place to a cancer, the strongest first: it names the cancer's organ, or is where that was found.
NAMING = ("origin", "name", "before", "of", "score")
FINDING = ("label", "specimen", "element", "location", "heading", "sentence")
RELATIONS = (*NAMING, *FINDING, "previous sentence")

# The places of each organ, by their relation to one cancer.
Related = dict[Organ, dict[str, list[Place]]]

# From a cancer to its organ: " in situ of the upper outer left ".
_OF = re.compile(r"(?: \([^()]{0,30}\))?,? (?:of|(?:arising|originating) (?:in|from)|from)\b")
_LABEL_END = re.compile(r"\)? ?:[\s\-]*")
_NEAR = 120
_SCORE_REACH = 50
_ANSWER_REACH = 25


def related_places(note: Findings, cancer: Cancer) -> Related:
    related: Related = {}
    for relation, place in _relations(note, cancer):
        related.setdefault(place.organ, {}).setdefault(relation, []).append(place)
    return related


def _relations(note: Findings, cancer: Cancer) -> Iterator[tuple[str, Place]]:
    begin, end = cancer.sentence
    if site := cancer.own_site:
        yield "name", Place(cancer.begin, cancer.end, site, site.organ, "cancer")
    for value in note.value_spans.within(cancer.end, min(end, cancer.end + _SCORE_REACH)):
        if value.kind == "gleason" and not note.concepts.within(cancer.end, value.begin):
            prostate = organ_named("prostate")
            yield "score", Place(value.begin, value.end, prostate.site, prostate, "value")
    for element in cancer.site_elements:
        yield from (("element", place) for place in _with_conjuncts(note, note.places.overlapping(*element)))
    for element in members(cancer.frame.frameElements) if cancer.frame else ():
        if element.role == "LOCATION":
            yield from (("location", place) for place in note.places.overlapping(element.begin, element.end))
    part = note.parts.at(cancer.begin)
    if part:
        for place in note.places.within(part.begin, part.heading.end):
            yield "specimen" if place.site.concept == part.site else "heading", place
        begin = max(begin, min(part.heading.end, cancer.begin))
    elif begin > 2:
        yield from (("previous sentence", place) for place in note.places.within(note.sentence(begin - 3)[0], begin))
    for place in note.places.within(max(begin, cancer.begin - _NEAR), min(end, cancer.end + _NEAR)):
        yield _relation_in_sentence(note, cancer, place), place


def _with_conjuncts(note: Findings, places: list[Place]) -> list[Place]:
    """Adds the other organ of a specimen such as "Thyroid and larynx", of which the tagger may mark only one."""
    if not places or not (part := note.parts.at(places[0].begin)):
        return places
    return places + [
        other
        for other in note.places.within(part.begin, part.heading.end)
        if " and " in (note.low[places[-1].end : other.begin], note.low[other.end : places[0].begin])
    ]


def _relation_in_sentence(note: Findings, cancer: Cancer, place: Place) -> str:
    """Tells "lung primary", "lung carcinoma", "carcinoma of the lung" and "Lung: carcinoma" from a mere mention."""
    if note.words["origins"].pattern.match(note.low, place.end + 1) and place.begin > cancer.end:
        return "origin"
    if place.category != "site":
        return "sentence"
    if place.begin >= cancer.end:
        link = _OF.match(note.low, cancer.end)
        return "of" if link and note.is_one_phrase(link.end(), place.begin, 6) else "sentence"
    if place.begin < cancer.lead:
        return "sentence"
    if label := _LABEL_END.match(note.low, place.end):
        return "label" if note.is_one_phrase(label.end(), cancer.begin, 5) else "sentence"
    is_adjective = "," not in note.low[place.end : cancer.begin] and note.is_one_phrase(place.end, cancer.begin, 4)
    return "before" if is_adjective else "sentence"


def place_roles(note: Findings) -> dict[int, set[str]]:
    """What the places are the site of, by where they begin: "fact surgery site", "heading" and the like."""
    spans = [
        (element.begin, element.end, f"{'fact' if event.modality == FACT else 'other'} {event.frame} site")
        for event in note.events.all
        for element in members(event.frameElements)
        if element.role == "SITE"
    ]
    spans += [
        (element.begin, element.end, "denied" if frame.polarity == ctakes.NEGATED else frame.frame.lower())
        for frame in note.frames.all
        for element in members(frame.frameElements)
        if element.role == "LOCATION"
    ]
    spans += [(part.begin, part.heading.end, "heading") for part in note.parts.all]
    for start in note.layout.starts(note.words["site_fields"].anchors) if note.is_pathology else ():
        colon = note.layout.low.find(":", start, start + 20)
        if colon > 0:
            spans.append((note.layout.in_note(colon), note.layout.in_note(colon) + _ANSWER_REACH, "site field"))
    roles: dict[int, set[str]] = {}
    for begin, end, role in spans:
        for place in _with_conjuncts(note, note.places.overlapping(begin, end)):
            roles.setdefault(place.begin, set()).add(role)
    return roles
