"""Chooses the primary site of each cancer among the organs that its note names.

The weights of the organs' features are learned by `python -m benchmarks.tumours.train`.
"""

import math
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from ocpipe.components.diagnoses.cancer import Cancer
from ocpipe.components.diagnoses.findings import Findings, Place
from ocpipe.components.diagnoses.relations import FINDING, NAMING, RELATIONS
from ocpipe.components.diagnoses.site_features import UNKNOWN_PRIMARY, ByOrgan, SiteFeatures
from ocpipe.pipeline.lexicon import Organ
from ocpipe.pipeline.weights import Weights
from ocpipe.typesystem import own
from ocpipe.typesystem.frame_kinds import FACT

WEIGHTS = Path(__file__).with_name("site_weights.txt")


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
    """Chooses for the cancers of one note."""

    def __init__(self, note: Findings, cancers: Sequence[Cancer]) -> None:
        self._features = SiteFeatures(note, cancers)
        self._related = self._features.related
        self.roles = self._features.roles
        self._note_scores: dict[str, dict[Organ | None, float]] = {}
        # The origins that a pathologist gives, as in "consistent with colon primary", by their histology.
        self._origins = {
            cancer.histology: organ
            for cancer in cancers
            for organ, relations in self._related[cancer].items()
            if "origin" in relations and cancer.histology and cancer.modality == FACT and note.is_pathology
        }

    def choose(self, cancer: Cancer) -> Choice:
        if cancer.meaning.concept == UNKNOWN_PRIMARY:
            return Choice(None, 1.0, own.NAMED, [])
        case = self._features.case(cancer)
        if case not in self._note_scores:
            of_note = self._features.of_note(case)
            self._note_scores[case] = {organ: weights().score(each) for organ, each in of_note.items()}
        scores = {
            organ: weights().score(features) + self._note_scores[case].get(organ, 0.0)
            for organ, features in self._possible(cancer).items()
        }
        organ = max(scores, key=scores.__getitem__)
        confidence = 1 / sum(math.exp(score - scores[organ]) for score in scores.values())
        related = self._related[cancer].get(organ, {}) if organ else {}
        relations = [relation for relation in RELATIONS if relation in related]
        closest = relations[0] if relations else None
        basis = own.NAMED if closest in NAMING else own.FOUND if closest in FINDING else own.INFERRED
        return Choice(organ, confidence, basis, [place for relation in relations for place in related[relation]])

    def as_named(self, cancer: Cancer) -> Choice:
        """The site that the cancer's own words give. The rest of a note says nothing of a relative's cancer."""
        for relation in NAMING:
            for organ, related in self._related[cancer].items():
                if relation in related:
                    return Choice(organ, 1.0, own.NAMED, related[relation])
        return Choice(None, 1.0, own.INFERRED, [])

    def options(self, cancer: Cancer) -> ByOrgan:
        """All the features of each possible organ, for training."""
        of_note = self._features.of_note(self._features.case(cancer))
        return {organ: features | of_note.get(organ, {}) for organ, features in self._possible(cancer).items()}

    def _possible(self, cancer: Cancer) -> ByOrgan:
        """The cancer's own features for each organ that can be its site.

        A stated origin decides, and a metastasis did not arise in the specimen in which it was found. The rest of a
        note cannot move a cancer whose name holds its organ.
        """
        features, related = self._features.of_cancer(cancer), self._related[cancer]
        specimens = [
            organ
            for organ, relations in related.items()
            if organ.common_metastasis_site and relations.keys() & {"specimen", "label"} and "name" not in relations
        ]
        origins = [organ for organ, relations in related.items() if "origin" in relations]
        if specimens and not origins:
            origins = [organ for histology, organ in self._origins.items() if histology.agrees_with(cancer.histology)]
        if origins:
            return {organ: features[organ] for organ in origins}
        for organ in specimens if cancer.is_distant else ():
            del features[organ]
        if cancer.own_site:
            near = {organ for organ, relations in related.items() if set(relations) - {"sentence", "previous sentence"}}
            return {organ: each for organ, each in features.items() if organ in near}
        return features
