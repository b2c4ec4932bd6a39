"""Stores matches as cTAKES does: a mention for each semantic group, with a UmlsConcept for each concept and type."""

from collections import defaultdict
from collections.abc import Iterable

from ocpipe.components.cui_mapper.concept import IGNORED, Concept, Match
from ocpipe.pipeline.covered import Covered
from ocpipe.pipeline.document import Annotation, Document
from ocpipe.typesystem import ctakes, own
from ocpipe.typesystem.finding_kinds import MENTIONS
from ocpipe.typesystem.semantic_types import MentionKind, mention_kind

_Features = dict[str, str | None]


class MentionWriter:
    def __init__(self, wanted_tuis: frozenset[str]) -> None:
        self._wanted_tuis = wanted_tuis
        self._plans: dict[tuple[Concept, ...], dict[MentionKind, list[_Features]]] = {}

    def write(self, document: Document, matches: Iterable[Match]) -> None:
        mentions, closed = document.mentions(), document.reviewed(MENTIONS) + document.select(own.IGNORED)
        earlier = _Earlier(mentions, closed) if mentions or closed else None
        # The mentions of a note that mean the same share their UmlsConcepts.
        shared: dict[tuple[Concept, ...], list[tuple[str, int, list[Annotation]]]] = {}
        ignored = set()
        for begin, end, concepts in matches:
            if (kinds := shared.get(concepts)) is None:
                if concepts[0] is IGNORED:
                    ignored.add((begin, end))
                    continue
                kinds = shared[concepts] = [
                    (kind.type_name, kind.type_id, [document.new(ctakes.UMLS_CONCEPT, **each) for each in features])
                    for kind, features in self._plan(concepts).items()
                ]
            for type_name, type_id, members in kinds:
                if earlier and earlier.rule_out(begin, end, type_name):
                    continue
                mention = document.add(type_name, begin, end)  # setting features is quicker than passing them
                mention.ontologyConceptArr = document.array(members)
                mention.typeID = type_id
                mention.discoveryTechnique = ctakes.BY_DICTIONARY
        if ignored:
            for span in sorted(ignored - {(each.begin, each.end) for each in document.select(own.IGNORED)}):
                document.add(own.IGNORED, *span)
        if facts := {concepts[0].code: concepts[0].facts for concepts in shared if concepts[0].facts}:
            _store_facts(document, facts)

    def _plan(self, concepts: tuple[Concept, ...]) -> dict[MentionKind, list[_Features]]:
        """The features of the wanted UmlsConcepts, by the kind of mention that holds them."""
        if (plan := self._plans.get(concepts)) is None:
            plan = self._plans[concepts] = {}
            for concept in concepts:
                for tui in concept.tuis or (None,):
                    if not self._wanted_tuis or tui in self._wanted_tuis:
                        plan.setdefault(mention_kind(tui), []).append(_features(concept, tui))
        return plan


def _store_facts(document: Document, facts: dict[str, str]) -> None:
    """A stored note then tells what the site's concepts mean, without the site's lexicon."""
    known = {each.code for each in document.select(own.CONCEPT_FACTS)}
    for code, details in facts.items():
        if code not in known:
            document.cas.add(document.new(own.CONCEPT_FACTS, code=code, details=details))


def _features(concept: Concept, tui: str | None) -> _Features:
    return {
        "cui": concept.cui or None,
        "tui": tui,
        "preferredText": concept.name,
        "code": concept.code or None,
        "codingScheme": concept.scheme or None,
    }


class _Earlier:
    """The mentions that a document came with, and its text that is closed to new ones: reviewed or ignored."""

    def __init__(self, mentions: list[Annotation], closed: list[Annotation]) -> None:
        self._closed = Covered(closed)
        self._spans = {(mention.begin, mention.end) for mention in mentions}
        by_type = defaultdict(list)
        for span in mentions:
            by_type[span.type.name].append(span)
        self._covered = {name: Covered(spans) for name, spans in by_type.items()}

    def rule_out(self, begin: int, end: int, type_name: str) -> bool:
        if (begin, end) in self._spans or self._closed.overlaps(begin, end):
            return True
        return type_name in self._covered and self._covered[type_name].overlaps(begin, end)
