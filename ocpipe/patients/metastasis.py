"""The first affirmed evidence that a cancer spread beyond its regional nodes."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ocpipe.patients.anatomy import NODE, Place, Site, site_named
from ocpipe.patients.events import Event, Finding, affirmed, elements, first_event
from ocpipe.patients.evidence import Evidence
from ocpipe.patients.histology import lineage
from ocpipe.patients.location import heading_place, label_place
from ocpipe.patients.note import Note
from ocpipe.patients.sources import Rank
from ocpipe.patients.statement import Statement
from ocpipe.patients.tumour import Tumour
from ocpipe.pipeline.record import Record

# From "metastatic" to its site: " breast cancer involving the left ".
_TO_SITE = re.compile(
    r"(?:[ ,.\-]++(?!(?:with|and|from|of|primary|consistent|but|who|status|s/p)\b)[a-z0-9+\-]++){0,8}?"
    r"(?:[ ,]+(?:to|in|within|involving|throughout|at)|(?<=disease)(?: of)?|(?<=metastases) of|(?<=metastasis) of"
    r"|(?<=neoplasm) of|(?<= to)| ?:)[ .]+"
    r"(?:(?!(?:with|from|of|primary|consistent)\b)[a-z0-9/\-]+[ .,]+){0,5}"
)
# From a site to "metastases": " lesions consistent with ".
_SITE_FIRST = re.compile(
    r"(?:[ \-]+(?:and|[a-z]+(?:al|ic|ary|ous)|lymph|node|liver|lung|bone|brain|lesions?|nodules?|mass(?:es)?|biopsy"
    r"|is|are|was|were|with|shows?|showed|confirmed|revealed|positive|for|consistent),?){0,6}[ ,:\-]+"
)
_LIST_GOES_ON = re.compile(
    r"(?:[ ,/]+(?:and|as well as|the|both|bilateral|left|right|multiple|thoracic|lumbar|lymph|mediastinal))*[ ,/]+"
)
_FAR = re.compile(r"distant|widely|widespread|diffuse|disseminated|extensive|visceral|oligo|stage (?:iv|4)")
_NEWS = re.compile(r"\b(?:now|new|newly found|develop\w*|progress\w*|recurr\w*|relaps\w*)\b")
_AT_FIRST = re.compile(r"metastatic.*\b(?:initially|originally)\b")
_OF_PRIMARY = re.compile(r" (?:cancer|ca\b|primary|origin|[a-z ]{0,25}carcinoma)")
_OF_NODES = re.compile(r"(?:[ ,]+(?:hilar|hilum|lymph))*[ .]+nodes?\b")
_BIOPSY_SHOWED = re.compile(
    r"(?:biops|aspirat|resect|fna).*(?:show|reveal|confirm|demonstrat|positive for|consistent with)"
)
_CONSISTENT_WITH = re.compile(r"(?:consistent|compatible|in keeping) with (?:\w+ )?\Z")
_OTHER_LUNG = re.compile(r"contralateral (?:lung|pulmonary|\w+ lobe)")
_NODAL = re.compile(r"node|nodal")
_REGIONAL_CONCEPTS = ("lymph-node", "micrometastasis", "macrometastasis", "isolated-tumor-cells", "in-transit")
_UNPLACED_CONCEPTS = ("", "metastasis", "cancer", "carcinoma", "adenocarcinoma", "carcinomatosis")
_GROWN_INTO = re.compile(r"invad|invasion|exten[ds]|adheren|direct")
_REACH = 130


class _Claim(NamedTuple):
    """A metastasis that may be regional. `concept` is empty where a frame gave it."""

    concept: str
    evidence: Evidence
    sites: list[Site]

    @property
    def is_of_nodes(self) -> bool:
        return self.concept in _REGIONAL_CONCEPTS or any(site.name == NODE for site in self.sites)


def find_distant_metastasis(
    notes: list[Note], tumours: list[Tumour], stage_iv: dict[Tumour, list[Evidence]]
) -> Event | None:
    """`stage_iv` is where each tumour is given that stage."""
    primaries = [tumour.site for tumour in tumours if tumour.site]
    found = [each for note in notes for each in _distant(note, primaries)]
    for tumour in tumours:
        found += [each for statement in tumour.statements for each in _found_elsewhere(statement, tumour)]
        found += [Finding(evidence, []) for evidence in stage_iv[tumour] if _is_distant_at_stage_iv(tumour)]
    order = {note: index for index, note in enumerate(notes)}
    return first_event(sorted(found, key=lambda each: (order[each.evidence.note], each.evidence.begin)))


def _is_distant_at_stage_iv(tumour: Tumour) -> bool:
    return bool(tumour.site and tumour.site.stage_iv_is_distant and tumour.lineages <= {"carcinoma"})


def _distant(note: Note, primaries: list[Site]) -> Iterator[Finding]:
    claims = [_Claim(name, evidence, _sites(evidence, primaries)) for name, evidence in _metastases(note)]
    claims += [_Claim(name, evidence, []) for name, evidence in affirmed(note, "recurrence:distant")]
    is_regional = any(claim.is_of_nodes for claim in claims) or any(map(_is_limited, note.values))
    for claim in claims:
        if claim.concept not in _REGIONAL_CONCEPTS:
            far = _far_sites(claim, primaries)
            if far or _is_distant_by_wording(claim, is_regional):
                yield Finding(claim.evidence, far)
    for value in note.values:
        if value["kind"] == "tnm_m" and "M1" in value["value"]:
            yield Finding(Evidence(note, value["begin"], value["end"]), [])


def _metastases(note: Note) -> Iterator[tuple[str, Evidence]]:
    def spans(frame: Record) -> list[Record]:
        is_one_itself = frame["text"].lower().startswith(("metasta", "mets"))
        return elements(frame, "METASTASIS") + ([frame] if is_one_itself else [])

    return affirmed(note, "metastasis:", spans)


def _far_sites(claim: _Claim, primaries: list[Site]) -> list[str]:
    far = [site.name for site in claim.sites if _is_far(site, primaries)]
    if not far and site_named("lung") in claim.sites and _OTHER_LUNG.search(claim.evidence.wording):
        return ["lung"]
    return far


def _is_distant_by_wording(claim: _Claim, is_regional: bool) -> bool:
    """ "Metastatic breast cancer" is often said where only the axilla is meant. A report names the site."""
    concept, evidence, sites = claim
    if evidence.rank >= Rank.GROSS:
        return False
    words = evidence.lead(45) + evidence.words
    if "distant" in words[-30:]:
        return True
    if sites:
        return False
    if concept not in _UNPLACED_CONCEPTS or _FAR.search(words) or _NEWS.search(words):
        return True
    return bool(_AT_FIRST.search(evidence.wording)) or not (is_regional or _NODAL.search(evidence.wording))


def _is_limited(value: Record) -> bool:
    kind, stated = value["kind"], str(value["value"])
    return (
        (kind == "tnm_m" and "M0" in stated)
        or (kind == "stage" and not stated.startswith("IV"))
        or (kind == "nodes_positive" and stated != "0")
    )


def _is_far(site: Site, primaries: list[Site]) -> bool:
    return site.name != NODE and not any(
        site.region == primary.region or site.name in primary.spreads_to for primary in primaries[:1]
    )


def _sites(evidence: Evidence, primaries: list[Site]) -> list[Site]:
    """Where the metastasis is. A primary's own organ is left out, unless that is a common site of metastasis."""
    note, begin, end = evidence
    named = [*_listed_before(evidence), *note.places_in(begin, end), *_listed_after(evidence)]
    named = [place for place in _without_primaries(note, named) if not _OF_NODES.match(note.low, place.end)]
    own = {primary.region for primary in primaries if not primary.seeded}
    return [place.site for place in named or _examined(evidence) if place.site.region not in own]


def _listed_before(evidence: Evidence) -> list[Place]:
    """ "liver and bone metastases" """
    note, edge, _ = evidence
    places: list[Place] = []
    for place in reversed(note.places_in(max(evidence.sentence[0], edge - _REACH), edge)):
        if not _SITE_FIRST.fullmatch(note.low, place.end, edge):
            break
        places, edge = [place, *places], place.begin
    return places


def _listed_after(evidence: Evidence) -> list[Place]:
    """ "metastatic to the liver and lung" """
    note, _, edge = evidence
    places: list[Place] = []
    for place in _without_primaries(note, note.places_in(edge, min(evidence.sentence[1], edge + _REACH))):
        opens_list = not places and _TO_SITE.fullmatch(note.low, edge, place.begin)
        if opens_list or _LIST_GOES_ON.fullmatch(note.low, edge, place.begin):
            places, edge = [*places, place], place.end
    return places


def _examined(evidence: Evidence) -> list[Place]:
    """The organ of its specimen, of the biopsy or the lesions that showed it, or of its label."""
    note, begin, _ = evidence
    first, is_of_nodes = evidence.sentence[0], "node" in evidence.wording
    if not is_of_nodes and (heading := heading_place(note, begin)):
        return [heading]
    places: list[Place] = []
    if _BIOPSY_SHOWED.search(evidence.lead(_REACH)):
        places = _without_primaries(note, note.places_in(max(first, begin - _REACH), begin))[-1:]
    if not places and _CONSISTENT_WITH.search(evidence.lead(30)):
        places = _without_primaries(note, note.places_in(first, begin))
    if not places and not is_of_nodes and (label := label_place(note, begin)):
        return [label]
    return places


def _without_primaries(note: Note, places: list[Place]) -> list[Place]:
    return [place for place in places if not _OF_PRIMARY.match(note.low, place.end)]


def _found_elsewhere(statement: Statement, tumour: Tumour) -> Iterator[Finding]:
    """ "Liver, biopsy: adenocarcinoma, consistent with colonic primary" never says "metastatic"."""
    note, begin, _ = statement.evidence
    place = heading_place(note, begin)
    if not (place and tumour.site and place.site.seeded and _is_far(place.site, [tumour.site])):
        return
    if (statement.named and statement.metastatic) or _is_separate_deposit(statement, place.site, tumour):
        yield Finding(statement.evidence, [place.site.name])


def _is_separate_deposit(statement: Statement, site: Site, tumour: Tumour) -> bool:
    """The tumour's cancer in a specimen of another organ, which it did not just grow into."""
    evidence = statement.evidence
    if evidence.rank != Rank.FINAL or statement.site is not site or _GROWN_INTO.search(evidence.wording):
        return False
    if statement.histology and lineage(statement.histology) not in tumour.lineages:
        return False
    own_reports = {founder.note for founder in tumour.founders if founder.rank == Rank.FINAL}
    if evidence.note in own_reports and site.name not in ("liver", "peritoneum"):
        return False
    neighbours = site.lies_against
    return bool(neighbours and tumour.site and tumour.site.name not in (*neighbours, NODE) and not statement.named)
