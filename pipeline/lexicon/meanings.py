"""What a mention's concept means to a registrar: a site, a histology, or drugs."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from ocpipe.pipeline.annotated_text import members
from ocpipe.pipeline.lexicon import built_in
from ocpipe.pipeline.lexicon.anatomy import Organ, Site, organs
from ocpipe.pipeline.lexicon.built_in import Facts
from ocpipe.typesystem import own

if TYPE_CHECKING:
    from ocpipe.pipeline.annotated_text import AnnotatedText, Annotation

TUMOURS = ("cancer", "neoplasm")
DRUGS = ("cancer-drug", "drug")
MALIGNANT, IN_SITU, UNCERTAIN, BENIGN = BEHAVIORS = ("malignant", "in-situ", "uncertain", "benign")
_INHERITED = ("lineage", "site", "usual_site")
# Regimens hold them, but they kill no cancer by themselves.
_SUPPORTIVE = frozenset({"leucovorin", "levoleucovorin", "prednisone", "methylprednisolone", "dexamethasone"})


@dataclass(frozen=True)
class Histology:
    """A type of tumour. `broader` are the types that it is a kind of, the nearest first.

    A mixed type is a kind of each of its parts. `facts` are its own, and those that it inherits.
    """

    concept: str
    name: str = field(compare=False, repr=False)
    behavior: str = field(compare=False, repr=False)
    broader: tuple[Histology, ...] = field(compare=False, repr=False)
    facts: Facts = field(compare=False, repr=False)

    @property
    def in_situ(self) -> bool:
        return self.behavior == IN_SITU

    @property
    def malignant(self) -> bool:
        return self.behavior in (MALIGNANT, IN_SITU)

    @property
    def benign(self) -> bool:
        """A pheochromocytoma is neither benign nor malignant."""
        return self.behavior == BENIGN

    @property
    def is_untyped(self) -> bool:
        """Whether it says no more than that the tumour is a carcinoma, or an invasive one."""
        return self.concept in ("cancer:carcinoma", "cancer:invasive-carcinoma")

    @property
    def lineage(self) -> str | None:
        """Such as "carcinoma" or "lymphoma". Two diagnoses in one organ are two tumours if their lineages differ."""
        return self.facts.get("lineage")

    @cached_property
    def code(self) -> str:
        """Its NCI Thesaurus code, or that of the nearest broader type that has one."""
        return next((each.facts["ncit"] for each in self._of_same_behavior if "ncit" in each.facts), "")

    @cached_property
    def codes(self) -> tuple[str, ...]:
        """The codes to try in a crosswalk, the most specific first."""
        return tuple(code for each in self._of_same_behavior for code in _codes(each.facts))

    @cached_property
    def usual_site(self) -> Site | None:
        """Where it arises if the notes name no site."""
        return BUILT_IN.of_code(f"site:{self.facts.get('site') or self.facts.get('usual_site')}").site

    @property
    def usual_organ(self) -> Organ | None:
        return self.usual_site.organ if self.usual_site else None

    @cached_property
    def typical_organs(self) -> frozenset[Organ]:
        """The organs that it chooses among those of one specimen."""
        slugs = {each.concept.partition(":")[2] for each in (self, *self.broader)}
        typical = {organ for organ in organs().values() if slugs.intersection(organ.typical_histologies)}
        return frozenset(typical | {self.usual_organ} if self.usual_organ else typical)

    def is_a(self, other: Histology) -> bool:
        return other.concept in self._kinds

    def agrees_with(self, other: Histology | None) -> bool:
        """Whether one only says more than the other, as "ductal carcinoma" does beside "adenocarcinoma"."""
        if other is None or self.is_a(other) or other.is_a(self):
            return True
        return self.in_situ != other.in_situ and self._invasive_form.agrees_with(other._invasive_form)

    def in_organ(self, organ: Organ | None) -> Histology:
        """What the name means in that organ: papillary carcinoma is one disease in the thyroid, another in a kidney."""
        slug = organ.histologies.get(self.concept.partition(":")[2]) if organ else None
        return (BUILT_IN.of_code(f"cancer:{slug}").histology if slug else None) or self

    @cached_property
    def _kinds(self) -> frozenset[str]:
        return frozenset(each.concept for each in (self, *self.broader))

    @property
    def _of_same_behavior(self) -> list[Histology]:
        return [each for each in (self, *self.broader) if each.behavior == self.behavior]

    @property
    def _invasive_form(self) -> Histology:
        return next(each for each in (self, *self.broader, BUILT_IN.any_cancer) if not each.in_situ)


class Meaning(NamedTuple):
    """What the lexicon knows of a concept. One that it does not know has no `category`.

    `site` is what a site names, where a cancer's name puts it, or what an operation removes. `drugs` are generic names,
    without the formulation.
    `is_body_region` marks a place such as the thigh, which is no organ, but where a skin cancer or a sarcoma may be.
    """

    concept: str = ""
    category: str = ""
    site: Site | None = None
    histology: Histology | None = None
    drugs: tuple[str, ...] = ()
    is_body_region: bool = False

    @property
    def anticancer_drugs(self) -> tuple[str, ...]:
        """The drugs without the steroids and leucovorin that go with them."""
        return tuple(drug for drug in self.drugs if drug not in _SUPPORTIVE)


class Meanings:
    """The built-in concepts, and those of a site's own lexicon that one note holds."""

    def __init__(self, own_facts: Mapping[str, Facts]) -> None:
        self._own_facts = own_facts
        self._known: dict[str, Meaning] = {}

    @staticmethod
    def of_record(record: Mapping[str, Any]) -> Meanings:
        return Meanings(record["concepts"]) if "concepts" in record else BUILT_IN

    @staticmethod
    def of_document(document: AnnotatedText) -> Meanings:
        stated = document.select(own.CONCEPT_FACTS)
        return Meanings({each.code: json.loads(each.details) for each in stated}) if stated else BUILT_IN

    def of_mention(self, mention: Mapping[str, Any]) -> Meaning:
        """The meaning of a record's mention."""
        return self._of(mention["code"], mention["cui"], mention["name"])

    def of_annotation(self, mention: Annotation) -> Meaning:
        """The meaning of a document's mention."""
        concepts = members(mention.ontologyConceptArr)
        first = concepts[0] if concepts else None
        return self._of(*(getattr(first, feature, None) for feature in ("code", "cui", "preferredText")))

    def of_annotations(self, mentions: Iterable[Annotation]) -> Iterator[tuple[Annotation, Meaning]]:
        """Yields each mention with its meaning. Those that share their first concept are looked up once."""
        known: dict[int, Meaning] = {}
        for mention in mentions:
            first = id(next(iter(members(mention.ontologyConceptArr)), None))
            if (meaning := known.get(first)) is None:
                meaning = known[first] = self.of_annotation(mention)
            yield mention, meaning

    def of_code(self, code: str | None) -> Meaning:
        if not code:
            return Meaning()
        if known := self._known.get(code):
            return known
        if code not in self._own_facts and self is not BUILT_IN:
            return BUILT_IN.of_code(code)
        concept = built_in.concepts().get(code)
        if not concept and code not in self._own_facts:
            return _by_category(code, code.partition(":")[2])
        facts = {**({"name": concept.names[0], **concept.facts} if concept else {}), **self._own_facts.get(code, {})}
        return self._known.setdefault(code, _meaning(code, facts))

    @cached_property
    def any_cancer(self) -> Histology:
        """The type of a cancer whose histology is not stated."""
        return Histology("cancer:cancer", "cancer", MALIGNANT, (), built_in.concepts()["cancer:cancer"].facts)

    def _of(self, code: str | None, cui: str | None, name: str | None) -> Meaning:
        if code and (code in self._own_facts or code in built_in.concepts()):
            return self.of_code(code)
        if cui and cui in built_in.code_by_cui():
            return self.of_code(built_in.code_by_cui()[cui])
        return _by_category(code, name) if code and name else Meaning()


BUILT_IN = Meanings({})


def _by_category(code: str, name: str) -> Meaning:
    """A site's concept of which only the code tells anything, as "cancer-drug:zexitinib" does."""
    return _meaning(code, {"name": name}) if ":" in code and _category(code) else Meaning()


def _category(code: str) -> str:
    category = code.partition(":")[0]
    return category if category in built_in.categories() else ""


def _meaning(code: str, facts: Facts) -> Meaning:
    category = facts.get("category") or _category(code)
    if category == "site":
        return Meaning(code, category, _site(code, facts), is_body_region="body_region" in facts)
    histology = _histology(code, category, facts) if "is_a" in facts else _tumour(facts.get("histology", ""))
    site = facts.get("site") or (histology.facts.get("site") if histology else None)
    drugs = [name for drug in facts["drugs"].split(",") for name in _generic(drug)] if "drugs" in facts else []
    if category in DRUGS and not drugs:
        drugs = [facts["name"].lower()]
    return Meaning(code, category, BUILT_IN.of_code(site and f"site:{site}").site, histology, tuple(drugs))


def _site(code: str, facts: Facts) -> Site | None:
    name = facts["name"].lower()
    around = BUILT_IN.of_code(f"site:{facts['part_of']}").site if "part_of" in facts else None
    organ = around.organ if around else next((each for each in organs().values() if each.concept == code), None)
    if not organ and "sides" in facts:
        organ = Organ(name, code, name, None if facts["sides"] == "unpaired" else facts["sides"])
    if not organ:
        return None
    around = around or Site("", "", organ)
    side, ncit = facts.get("side", around.side), facts.get("ncit", around.code)
    return Site(code, name, organ, side, ncit, _codes(facts) + around.codes, (code, *around.within))


def _histology(code: str, category: str, facts: Facts) -> Histology:
    parents = filter(None, map(_tumour, facts["is_a"].split(",")))
    ancestors = [each for parent in parents for each in (parent, *parent.broader)]
    # A type that two parents share comes after both.
    broader = tuple(reversed(dict.fromkeys(reversed(ancestors))))
    inherited = {key: each.facts[key] for each in reversed(broader) for key in _INHERITED if key in each.facts}
    usual = IN_SITU if any(each.in_situ for each in broader) else MALIGNANT if category == "cancer" else UNCERTAIN
    return Histology(code, facts["name"].lower(), facts.get("behavior", usual), broader, {**inherited, **facts})


def _tumour(slug: str) -> Histology | None:
    return BUILT_IN.of_code(built_in.code_of(slug, *TUMOURS)).histology


def _generic(drug: str) -> tuple[str, ...]:
    """A built-in drug is given by its slug, and any other by its name."""
    return BUILT_IN.of_code(built_in.code_of(drug, *DRUGS)).drugs or (drug,)


def _codes(facts: Facts) -> tuple[str, ...]:
    return tuple(facts[key] for key in ("coded_as", "ncit") if key in facts)
