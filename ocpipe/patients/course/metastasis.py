"""Distant metastasis: whether there was one, and at which sites."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from ocpipe.patients.chart import Evidence
from ocpipe.patients.course.dating import first_date
from ocpipe.patients.course.decisions import Decisions, at_least, prefixed, that_hold
from ocpipe.patients.course.events import Event, Events, between, qualifiers_of
from ocpipe.patients.course.onset import dated
from ocpipe.patients.course.support import Finding, at_least_likely, support
from ocpipe.patients.model import Patient, Tumour, When
from ocpipe.pipeline.lexicon import Site
from ocpipe.typesystem.frame_kinds import SUSPECTED

_OF_THE_BLOOD = ("lymphoid", "lymphoma", "myeloid", "myeloma", "histiocytic")
_MAY_BE_REGIONAL = ("lymph node", "chest wall", "skin", "soft tissue", "mediastinum", "retroperitoneum", "heart")
_ONLY_NODES = 0.4  # the greatest chance where each visit that says "metastatic" gives M0 or positive nodes
_PROVEN = 0.8  # the least chance of a metastasis that a pathologist has diagnosed
_COUNTED_AS = {"bone marrow": "bone"}


class MetastasisSite(NamedTuple):
    organ: str
    events: list[Event]
    evidence: list[Evidence]

    @property
    def when(self) -> When | None:
        return first_date(self.events)


def find_metastasis(patient: Patient, events: Events, decisions: Decisions) -> Finding:
    """A recurrence or a progression in a distant organ is a metastasis, and so is a suspected one that was acted on."""
    claims = events.of("metastasis")
    elsewhere = [event for event in events.of("recurrence", "progression") if is_distant(event)]
    suspected = events.of("metastasis", modality=SUSPECTED)
    features = [*support(claims, events, patient.notes, "metastasis"), *_context(claims, events)]
    features += at_least("elsewhere", len(elsewhere), (1, 2))
    nodes = events.of("nodal_spread") if not claims else []
    features += at_least("nodes", len(nodes), (1, 3, 6))
    features += (f"nodes:{site.concept}" for event in nodes for site, _ in event.sites)
    if suspected and not claims:
        features += prefixed("suspected", _context(suspected, events))
    is_regional = bool(claims) and all(_may_be_regional(claim, events) for claim in claims)
    chance = decisions.chance("metastasis", features + that_hold(may_be_regional=is_regional))
    if is_blood_cancer(events):
        return Finding(min(chance, 0.1), [])
    if not is_regional:
        chance = at_least_likely(chance, claims, events, patient.notes)
    elif all(claim.note.date and not claim.sites for claim in claims):
        chance = min(chance, _ONLY_NODES)
    if any("specimen" in claim.qualifiers for claim in claims):
        chance = max(chance, _PROVEN)
    found = Finding.weighed(chance, sorted(claims + elsewhere, key=lambda event: event.order) or suspected or nodes)
    return dated(found, "metastasis", events, decisions)


def sites_of(metastasis: Finding) -> list[MetastasisSite]:
    """In order of time."""
    by_organ: defaultdict[str, list[tuple[Event, Evidence]]] = defaultdict(list)
    for event in metastasis.events:
        for site, evidence in event.sites:
            if event.type in ("metastasis", "nodal_spread") or is_distant_site(site, event.tumour):
                by_organ[_COUNTED_AS.get(site.organ.name, site.organ.name)].append((event, evidence))
    return [
        MetastasisSite(organ, [e for e, _ in own], [each for _, each in own[:3]]) for organ, own in by_organ.items()
    ]


def is_distant(event: Event) -> bool:
    return "distant" in event.qualifiers or any(is_distant_site(site, event.tumour) for site, _ in event.sites)


def is_of_the_blood(event: Event) -> bool:
    """Whether it names a leukaemia, a lymphoma or a myeloma."""
    return bool(event.meaning.histology and event.meaning.histology.lineage in _OF_THE_BLOOD)


def is_blood_cancer(events: Events) -> bool:
    named = [event for event in events.of("cancer") if event.meaning.category == "cancer"]
    return bool(named) and all(map(is_of_the_blood, named))


def is_distant_site(site: Site, tumour: Tumour | None) -> bool:
    """Whether the tumour can have reached it only by metastasis."""
    primary, organ = tumour and tumour.organ, site.organ
    if not primary or not organ.common_metastasis_site or organ.name in _MAY_BE_REGIONAL:
        return False
    is_near = organ.region == primary.region or primary.name in organ.lies_against
    return not is_near and (organ.name == "peritoneum" or organ.name not in primary.spreads_to)


def _may_be_regional(claim: Event, events: Events) -> bool:
    """A bare "metastatic" may mean the nodes, where its note tells of positive nodes or gives M0."""
    if claim.organs - {"lymph node"} or not claim.qualifiers.isdisjoint(("new", "later", "distant", "m1", "stage_iv")):
        return False
    stages = (value for value in claim.note.findings("values") if value["kind"] == "tnm_m")
    return any("M0" in value["value"] for value in stages) or any(
        e.note is claim.note for e in events.of("nodal_spread")
    )


def _context(claims: list[Event], events: Events) -> Iterator[str]:
    if not claims:
        return
    yield from (f"site:{site.organ.name}" for claim in claims for site, _ in claim.sites)
    yield from prefixed("first", claims[0].qualifiers)
    yield from prefixed(
        "then", {event.type for event in between(events.all, claims[0].order)[1:6] if event.modality == "fact"}
    )
    yield from that_hold(
        no_cancer=not events.of("cancer"),
        progressed=events.of("progression"),
        died=events.of("death"),
        curative="adjuvant" in qualifiers_of(between(events.of("drug"), claims[0].order)),
    )
