"""Chooses the primary site of each cancer among the organs that its note names.

Each organ is described by how it stands to the cancer, and by what the whole note says of it. The weights of these
features are learned by `python -m benchmarks.tumours.train`.
"""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from ocpipe.components.diagnoses.cancer import Cancer
from ocpipe.components.diagnoses.findings import NODE, Findings, Place
from ocpipe.pipeline.document import members
from ocpipe.pipeline.lexicon import Histology, Organ, organ_named
from ocpipe.pipeline.weights import Features, Weights
from ocpipe.typesystem import ctakes, own
from ocpipe.typesystem.frame_kinds import FACT
from ocpipe.typesystem.value_kinds import BUILT_IN_KINDS

WEIGHTS = Path(__file__).with_name("site_weights.txt")

# How a place stands to a cancer, the strongest first.
_NAMING = ("origin", "name", "before", "of", "score")
_FINDING = ("label", "specimen", "element", "location", "heading", "sentence")
_RELATIONS = (*_NAMING, *_FINDING, "previous sentence")
# From a cancer to its organ: " in situ of the upper outer left ".
_OF = re.compile(r"(?: \([^()]{0,30}\))?,? (?:of|(?:arising|originating) (?:in|from)|from)\b")
_LABEL_END = re.compile(r"\)? ?:[\s\-]*")
_UNKNOWN_PRIMARY = "cancer:cancer-of-unknown-primary"
_NEAR = 120
_SCORE_REACH = 50


class Choice(NamedTuple):
    """`places` name the site: the one that stands closest to the cancer comes first."""

    organ: Organ | None
    confidence: float
    basis: str
    places: list[Place]


@cache
def weights() -> Weights:
    return Weights.read(WEIGHTS)


class SiteChooser:
    """Holds what one note says of its organs. An organ of None stands for a site that the note does not tell."""

    def __init__(self, note: Findings, cancers: Sequence[Cancer]) -> None:
        self._note = note
        self._related = {cancer: _related_places(note, cancer) for cancer in cancers}
        self.roles = _roles(note)
        self._of_note = self._note_features(cancers)
        self._note_scores: dict[str, dict[Organ | None, float]] = {}
        # How often each histology is called, or is found to be, of each organ.
        self._told: Counter[tuple[str, Organ, Histology | None]] = Counter()
        self._previous: dict[Cancer, Organ | None] = {}
        # The origins that a pathologist gives, as in "consistent with colon primary", each with its histology.
        self._origins = {
            (organ, cancer.histology): None
            for cancer in cancers
            for organ, relations in self._related[cancer].items()
            if "origin" in relations and cancer.modality == FACT and note.is_pathology
        }
        last = None
        for cancer in cancers:
            self._previous[cancer] = last
            if told := self._telling(cancer):
                self._told[told] += 1
                last = told[1]
        self._placed_lineages = {histology.lineage if histology else "carcinoma" for _, _, histology in self._told}

    def choose(self, cancer: Cancer) -> Choice:
        if cancer.meaning.concept == _UNKNOWN_PRIMARY:
            return Choice(None, 1.0, own.NAMED, [])
        placement = self._placement(cancer)
        if placement not in self._note_scores:
            of_note = self._note_features_for(placement)
            self._note_scores[placement] = {organ: weights().score(each) for organ, each in of_note.items()}
        scores = {
            organ: weights().score(features) + self._note_scores[placement].get(organ, 0.0)
            for organ, features in self._cancer_features(cancer).items()
        }
        organ = max(scores, key=scores.__getitem__)
        confidence = 1 / sum(math.exp(score - scores[organ]) for score in scores.values())
        related = self._related[cancer].get(organ, {}) if organ else {}
        relations = [relation for relation in _RELATIONS if relation in related]
        closest = relations[0] if relations else None
        basis = own.NAMED if closest in _NAMING else own.FOUND if closest in _FINDING else own.INFERRED
        return Choice(organ, confidence, basis, [place for relation in relations for place in related[relation]])

    def as_named(self, cancer: Cancer) -> Choice:
        """The site that the cancer's own words give. The rest of a note says nothing of a relative's cancer."""
        for relation in _NAMING:
            for organ, related in self._related[cancer].items():
                if relation in related:
                    return Choice(organ, 1.0, own.NAMED, related[relation])
        return Choice(None, 1.0, own.INFERRED, [])

    def features(self, cancer: Cancer) -> dict[Organ | None, Features]:
        """All the features of each organ, for training."""
        of_note = self._note_features_for(self._placement(cancer))
        return {organ: each | of_note.get(organ, {}) for organ, each in self._cancer_features(cancer).items()}

    def _placement(self, cancer: Cancer) -> str:
        """The rest of the note counts for less beside a cancer's own words, so each case has its own weights."""
        is_named = any(relation in _NAMING for related in self._related[cancer].values() for relation in related)
        lineage = cancer.histology.lineage if cancer.histology else None
        if is_named or cancer.is_distant:
            return "named" if is_named else "metastasis"
        if lineage and self._placed_lineages and lineage not in self._placed_lineages:
            return "second cancer"
        return "pathology" if self._note.is_pathology else "narrative"

    def _note_features_for(self, placement: str) -> dict[Organ | None, Features]:
        return {
            organ: {f"{placement}: {name}": value for name, value in features.items()}
            for organ, features in self._of_note.items()
        }

    def _telling(self, cancer: Cancer) -> tuple[str, Organ, Histology | None] | None:
        if cancer.modality != FACT:
            return None
        for how, relations in (("named", (*_NAMING, "element")), ("found", ("label", "specimen", "location"))):
            for relation in relations if how == "named" or cancer.status != own.METASTATIC else ():
                for organ, related in self._related[cancer].items():
                    if relation in related:
                        return how, organ, cancer.histology
        return None

    def _note_features(self, cancers: Sequence[Cancer]) -> dict[Organ | None, Features]:
        note = self._note
        counts: defaultdict[Organ, Counter[str]] = defaultdict(Counter)
        for place in note.places.all:
            counts[place.organ].update((place.category, *self.roles.get(place.begin, ())))
        for cancer in cancers:
            if site := cancer.own_site:
                counts[site.organ][f"{cancer.modality} cancer"] += 1
        for name in {value.kind for value in note.values} & BUILT_IN_KINDS.keys():
            for organ in BUILT_IN_KINDS[name].organs:
                counts[organ_named(organ)][name] = 1
        most = max((roles["site"] for roles in counts.values()), default=0) or 1
        is_occult = any(each.meaning.concept == _UNKNOWN_PRIMARY for each in cancers)
        features: dict[Organ | None, Features] = {None: {"called unknown" if is_occult else "unknown": 1.0}}
        for order, (organ, roles) in enumerate(counts.items()):
            features[organ] = {role: math.log1p(count) for role, count in roles.items()}
            features[organ] |= {"share": roles["site"] / most, "order": 1 / (1 + order), organ.name: 1.0}
            if organ.gives_way_to and organ_named(organ.gives_way_to) in counts:
                features[organ]["has neighbour"] = 1.0
        return features

    def _cancer_features(self, cancer: Cancer) -> dict[Organ | None, Features]:
        histology, related = cancer.histology, self._related[cancer]
        lineage = (histology.lineage if histology else None) or "cancer"
        typical = histology.typical_organs if histology else frozenset()
        spread = "distant" if cancer.is_distant else "nodal" if cancer.status == own.METASTATIC else "local"
        features: dict[Organ | None, Features] = {}
        for organ in dict.fromkeys([*self._of_note, *related, *sorted(typical, key=lambda organ: organ.name)]):
            name = organ.name if organ else "unknown"
            features[organ] = {f"{lineage} of {name}": 1.0, f"{spread} of {name}": 1.0}
            if histology:
                features[organ][f"{histology.name} in {name}"] = 1.0
        for organ in typical:
            name = "usual" if histology and organ == histology.usual_organ else "typical"
            features[organ] |= {name: 1.0, f"{self._placement(cancer)}: {name}": 1.0}
        for organ, relations in related.items():
            kind = "node" if organ.name == NODE else "target" if organ.common_metastasis_site else "organ"
            for relation in relations:
                features[organ] |= {relation: 1.0, f"{relation}, {spread} {kind}": 1.0, f"{relation}, {lineage}": 1.0}
        itself = self._telling(cancer)
        for told, count in self._told.items():
            if others := count - (told == itself):
                how, organ, other = told
                name = f"{how} for {_likeness(histology, other)}, {itself[0] if itself else spread}"
                features[organ][name] = features[organ].get(name, 0.0) + math.log1p(others)
        if previous := self._previous[cancer]:
            features[previous][f"previous cancer, {itself[0] if itself else spread}"] = 1.0
        if any(concept.meaning.is_body_region for concept in self._note.concepts.within(*cancer.sentence)):
            features.setdefault(organ_named("skin"), {})[f"body region, skin {lineage}"] = 1.0
        return self._possible(cancer, features)

    def _possible(self, cancer: Cancer, features: dict[Organ | None, Features]) -> dict[Organ | None, Features]:
        """Leaves out the organs that cannot be its site.

        A stated origin decides, and a metastasis did not arise in the specimen in which it was found. The rest of a
        note cannot move a cancer whose name holds its organ.
        """
        related = self._related[cancer]
        if origins := [organ for organ, relations in related.items() if "origin" in relations]:
            return {organ: features[organ] for organ in origins}
        specimens = [organ for organ, relations in related.items() if relations.keys() & {"specimen", "label"}]
        for organ in (organ for organ in specimens if organ.common_metastasis_site and "name" not in related[organ]):
            stated = [
                origin for origin, histology in self._origins if histology and histology.agrees_with(cancer.histology)
            ]
            if stated:
                return {stated[0]: features[stated[0]]}
            if cancer.is_distant:
                del features[organ]
        if cancer.own_site:
            near = {
                organ for organ, relations in related.items() if relations.keys() - {"sentence", "previous sentence"}
            }
            return {organ: each for organ, each in features.items() if organ in near}
        return features


def _likeness(one: Histology | None, other: Histology | None) -> str:
    if one is None or other is None:
        return (
            "any cancer"
            if one is None
            else f"a bare cancer and {'a carcinoma' if one.lineage == 'carcinoma' else 'another'}"
        )
    if one.agrees_with(other):
        return "the same type" if one == other else "an agreeing type"
    return "the same lineage" if one.lineage == other.lineage else "another lineage"


def _related_places(note: Findings, cancer: Cancer) -> dict[Organ, dict[str, list[Place]]]:
    related: dict[Organ, dict[str, list[Place]]] = {}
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
        yield from (("element", place) for place in note.places.overlapping(*element))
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


def _roles(note: Findings) -> dict[int, set[str]]:
    """What the places are the site of, by where they begin: "fact surgery", "tumour", "site field" and the like."""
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
            spans.append((note.layout.in_note(colon), note.layout.in_note(colon) + 25, "site field"))
    roles: dict[int, set[str]] = {}
    for begin, end, role in spans:
        for place in note.places.overlapping(begin, end):
            roles.setdefault(place.begin, set()).add(role)
    return roles
