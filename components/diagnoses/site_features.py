"""Describes each organ that may be a cancer's site: how it stands to the cancer, and what the note says of it.

An organ of None stands for a site that the note does not tell.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from math import log1p
from typing import NamedTuple

from ocpipe.components.diagnoses.cancer import Cancer
from ocpipe.components.diagnoses.findings import NODE, Findings
from ocpipe.components.diagnoses.relations import NAMING, place_roles, related_places
from ocpipe.pipeline.lexicon import Histology, Organ, organ_named
from ocpipe.pipeline.weights import Features
from ocpipe.typesystem import own
from ocpipe.typesystem.frame_kinds import FACT
from ocpipe.typesystem.value_kinds import BUILT_IN_KINDS

UNKNOWN_PRIMARY = "cancer:cancer-of-unknown-primary"
_NEXT_WORD = re.compile(r" ([a-z]{2,})")
_RECENT = 500

ByOrgan = dict[Organ | None, Features]


class _Placing(NamedTuple):
    """An affirmed cancer that is "named" for an organ, or "found" in it."""

    how: str
    organ: Organ
    histology: Histology | None


class SiteFeatures:
    """The features of one note. `related` has each cancer's places, and `roles` what each place is the site of."""

    def __init__(self, note: Findings, cancers: Sequence[Cancer]) -> None:
        self._note = note
        self.related = {cancer: related_places(note, cancer) for cancer in cancers}
        self.roles = place_roles(note)
        self._of_note = self._note_features(cancers)
        self._placings = {cancer: placing for cancer in cancers if (placing := self._placing(cancer))}
        self._counts = Counter(self._placings.values())
        self._lineages = {each.histology.lineage if each.histology else "carcinoma" for each in self._counts}
        self._previous: dict[Cancer, Organ | None] = {}
        last = None
        for cancer in cancers:
            self._previous[cancer] = last
            last = self._placings[cancer].organ if cancer in self._placings else last

    def case(self, cancer: Cancer) -> str:
        """The rest of the note counts for less beside a cancer's own words, so each case has its own weights for it."""
        if any(relation in NAMING for relations in self.related[cancer].values() for relation in relations):
            return "named"
        if cancer.is_distant:
            return "metastasis"
        lineage = cancer.histology.lineage if cancer.histology else None
        if lineage and self._lineages and lineage not in self._lineages:
            return "second cancer"
        return "pathology" if self._note.is_pathology else "narrative"

    def of_note(self, case: str) -> ByOrgan:
        """What the whole note says of each organ, under the names that these features have in that case."""
        return {
            organ: {f"{case}: {name}": value for name, value in features.items()}
            for organ, features in self._of_note.items()
        }

    def of_cancer(self, cancer: Cancer) -> ByOrgan:
        """What one cancer's histology, words and fellow cancers say of each organ."""
        histology = cancer.histology
        lineage = (histology.lineage if histology else None) or "cancer"
        spread = "distant" if cancer.is_distant else "nodal" if cancer.status == own.METASTATIC else "local"
        features: ByOrgan = {organ: {} for organ in self._of_note}
        for organ, name, value in self._particulars(cancer, lineage, spread):
            of_organ = features.setdefault(organ, {})
            of_organ[name] = of_organ.get(name, 0.0) + value
        for candidate, of_organ in features.items():
            name = candidate.name if candidate else "unknown"
            of_organ[f"{lineage} of {name}"] = of_organ[f"{spread} of {name}"] = 1.0
            if histology:
                of_organ[f"{histology.name} in {name}"] = 1.0
        return features

    def _particulars(self, cancer: Cancer, lineage: str, spread: str) -> Iterator[tuple[Organ, str, float]]:
        histology, itself, case = cancer.histology, self._placings.get(cancer), self.case(cancer)
        for organ, relations in self.related[cancer].items():
            kind = "node" if organ.name == NODE else "target" if organ.common_metastasis_site else "organ"
            for relation in relations:
                yield from ((organ, relation + detail, 1.0) for detail in ("", f", {spread} {kind}", f", {lineage}"))
        for organ in sorted(histology.typical_organs, key=lambda organ: organ.name) if histology else ():
            name = "usual" if histology and organ == histology.usual_organ else "typical"
            yield from ((organ, name, 1.0), (organ, f"{case}: {name}", 1.0))
        state = itself.how if itself else spread
        for placing, count in self._counts.items():
            if others := count - (placing == itself):
                yield (
                    placing.organ,
                    f"{placing.how} for {_likeness(histology, placing.histology)}, {state}",
                    log1p(others),
                )
        recent = {place.organ: place.end for place in self._note.places.within(cancer.begin - _RECENT, cancer.begin)}
        for organ, end in recent.items():
            yield organ, f"recent, {case}", min(1.0, 1 - (cancer.begin - end) / _RECENT)
        if previous := self._previous[cancer]:
            yield previous, f"previous cancer, {state}", 1.0
        if any(concept.meaning.is_body_region for concept in self._note.concepts.within(*cancer.sentence)):
            yield organ_named("skin"), f"body region, skin {lineage}", 1.0

    def _placing(self, cancer: Cancer) -> _Placing | None:
        if cancer.modality != FACT:
            return None
        naming = (*NAMING, "element")
        finding = () if cancer.status == own.METASTATIC else ("label", "specimen", "location")
        for relation in (*naming, *finding):
            for organ, relations in self.related[cancer].items():
                if relation in relations:
                    return _Placing("named" if relation in naming else "found", organ, cancer.histology)
        return None

    def _note_features(self, cancers: Sequence[Cancer]) -> ByOrgan:
        note = self._note
        counts: defaultdict[Organ, Counter[str]] = defaultdict(Counter)
        for place in note.places.all:
            following = _NEXT_WORD.match(note.low, place.end)
            said = (place.category, f"then {following[1] if following else ''}", *self.roles.get(place.begin, ()))
            counts[place.organ].update(said)
        for cancer in cancers:
            if site := cancer.own_site:
                counts[site.organ][f"{cancer.modality} cancer"] += 1
        for name in {value.kind for value in note.values} & BUILT_IN_KINDS.keys():
            for organ in map(organ_named, BUILT_IN_KINDS[name].organs):
                counts[organ][name] = 1
        most = max((roles["site"] for roles in counts.values()), default=0) or 1
        is_occult = any(each.meaning.concept == UNKNOWN_PRIMARY for each in cancers)
        features: ByOrgan = {None: {"called unknown" if is_occult else "unknown": 1.0}}
        for order, (organ, roles) in enumerate(counts.items()):
            features[organ] = {role: log1p(count) for role, count in roles.items()}
            features[organ] |= {"share": roles["site"] / most, "order": 1 / (1 + order), organ.name: 1.0}
            if organ.gives_way_to and organ_named(organ.gives_way_to) in counts:
                features[organ]["has neighbour"] = 1.0
        return features


def _likeness(one: Histology | None, other: Histology | None) -> str:
    if one is None:
        return "any cancer"
    if other is None:
        return f"a bare cancer and {'a carcinoma' if one.lineage == 'carcinoma' else 'another'}"
    if one.agrees_with(other):
        return "the same type" if one == other else "an agreeing type"
    return "the same lineage" if one.lineage == other.lineage else "another lineage"
