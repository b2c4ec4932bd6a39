"""The first affirmed evidence that a cancer came back, and that it spread beyond its regional nodes."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ocpipe.patients.anatomy import NODE, Place, Site
from ocpipe.patients.dating import When, befell, earliest
from ocpipe.patients.evidence import Evidence
from ocpipe.patients.findings import is_affirmed
from ocpipe.patients.histology import lineage
from ocpipe.patients.location import heading_place, label_place
from ocpipe.patients.note import Note
from ocpipe.patients.sources import Rank
from ocpipe.patients.statement import Statement
from ocpipe.patients.tumour import Tumour
from ocpipe.pipeline.record import Record

_NOT_AN_EVENT = re.compile(
    r"[ \-]+(?:score|risk|rate|free|work-?up|evaluation|survey|staging|potential|setting)\b|\s*(?:\(p?m\))?\s*:\s*"
    r"(?:\n|\Z|not|n/a|p?m[x0o]|cannot|unknown)|\s*\(p?m\)"
)
_RATE = re.compile(r"(?: (?:is|at|of|with|was|estimated|about|\d+|years?|[a-z]+ alone))*:? [<>~]?\d+(?:\.\d)? ?%")
_EXERCISE = re.compile(r"exercise|treadmill|bruce|stress (?:test|echo)|capacity|achiev|workload|functional")
_TO_SITE = re.compile(
    r"(?:[ ,.\-]++(?!(?:with|and|from|of|primary|consistent|but|who|status|s/p)\b)[a-z0-9+\-]++){0,8}?"
    r"(?:[ ,]+(?:to|in|within|involving|throughout|at)|(?<=disease)(?: of)?|(?<=metastases) of|(?<=metastasis) of"
    r"|(?<=neoplasm) of|(?<= to)| ?:)[ .]+"
    r"(?:(?!(?:with|from|of|primary|consistent)\b)[a-z0-9/\-]+[ .,]+){0,5}"
)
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
_OF_NODES = re.compile(r"(?:[ ,]+(?:hilar|hilum|lymph))*[ .]+nodes?\b")
_BIOPSY_SHOWED = re.compile(
    r"(?:biops|aspirat|resect|fna).*(?:show|reveal|confirm|demonstrat|positive for|consistent with)"
)
_CONSISTENT_WITH = re.compile(r"(?:consistent|compatible|in keeping) with (?:\w+ )?\Z")
_NAMES_A_TUMOUR = re.compile(r"tumou?r|cancer|malignan|neoplas|carcinoma|metasta|\bdisease")
_OTHER_LUNG = re.compile(r"contralateral (?:lung|pulmonary|\w+ lobe)")
_NODAL = re.compile(r"node|nodal")
_REGIONAL_CODES = ("lymph-node", "micrometastasis", "macrometastasis", "isolated-tumor-cells", "in-transit")
_NO_SITE_CODES = ("metastasis", "cancer", "carcinoma", "adenocarcinoma", "carcinomatosis")
_GROWN_INTO = re.compile(r"invad|invasion|exten[ds]|adheren|direct")
# Each with the primaries that lie against it.
_FAR_ORGANS = {
    "liver": ("gallbladder", "bile duct"),
    "lung": ("pleura", "thymus", "esophagus"),
    "brain": ("nasal cavity", "nasopharynx", "eye"),
    "peritoneum": ("soft tissue", "pleura"),
    "bone": (
        "oral cavity",
        "oropharynx",
        "larynx",
        "nasal cavity",
        "lung",
        "soft tissue",
        "skin",
        "brain",
        "bone marrow",
    ),
}
_REACH = 130


class Event(NamedTuple):
    when: When | None
    evidence: list[Evidence]
    sites: dict[str, Evidence]


def find_recurrence(notes: list[Note], tumours: list[Tumour]) -> Event | None:
    """In a patient without a known tumour, "another recurrence" is of something else unless its sentence names one."""
    found = (evidence for note in notes for _, evidence in _affirmed(note, "recurrence:", "RECURRENCE"))
    return _event([(evidence, []) for evidence in found if tumours or _NAMES_A_TUMOUR.search(evidence.wording)])


def find_distant_metastasis(
    notes: list[Note], tumours: list[Tumour], stage_iv: dict[Tumour, list[Evidence]]
) -> Event | None:
    """`stage_iv` is where each tumour is given that stage."""
    primaries = [tumour.site for tumour in tumours if tumour.site]
    found = [each for note in notes for each in _distant(note, primaries)]
    found += [
        each for tumour in tumours for statement in tumour.statements for each in _found_elsewhere(statement, tumour)
    ]
    found += [(evidence, []) for tumour in filter(_is_distant_at_stage_iv, tumours) for evidence in stage_iv[tumour]]
    order = {note: index for index, note in enumerate(notes)}
    return _event(sorted(found, key=lambda each: (order[each[0].note], each[0].begin)))


def _is_distant_at_stage_iv(tumour: Tumour) -> bool:
    return bool(tumour.site and tumour.site.stage_iv_is_distant and tumour.lineages <= {"carcinoma"})


def _event(found: list[tuple[Evidence, list[str]]]) -> Event | None:
    """Text that was copied forward counts at its first date: "two months ago" would else move with each note."""
    if not found:
        return None
    by_wording: dict[str, Evidence] = {}
    for evidence, _ in found:
        by_wording.setdefault(evidence.wording, evidence)
    first_said = list(by_wording.values())
    first = earliest([befell(evidence) for evidence in first_said])
    first_said.sort(key=lambda evidence: not first or evidence.wording != first.evidence.wording)
    sites: dict[str, Evidence] = {}
    for evidence, named in found:
        sites |= {site: evidence for site in named if site not in sites}
    return Event(first, first_said, sites)


def _affirmed(note: Note, category: str, role: str) -> Iterator[tuple[str, Evidence]]:
    """Mentions of the category, and frames with an element of the role; each with the concept's own name, if any."""
    mentions = [mention for mention in note.mentions if mention["code"].startswith(category)]
    findings = [(mention["code"].partition(":")[2], mention, mention) for mention in mentions]
    covered = {offset for mention in mentions for offset in range(mention["begin"], mention["end"])}
    for frame in note.record["frames"]:
        spans = [element for element in frame["elements"] if element["role"] == role]
        spans += [frame] if role == "METASTASIS" and frame["text"].lower().startswith(("metasta", "mets")) else []
        findings += [("", frame, span) for span in spans if span["begin"] not in covered]
    for name, finding, span in findings:
        evidence = Evidence(note, span["begin"], span["end"])
        if (
            _is_sure(finding, evidence)
            and note.low[span["begin"] : span["end"]].strip()
            and not _NOT_AN_EVENT.match(note.low, span["end"])
            and not _is_of_something_else(evidence)
        ):
            yield name, evidence


def _is_of_something_else(evidence: Evidence) -> bool:
    """ "Non-metastatic", a treadmill's METs, a rate in per cent, or a symptom that recurred."""
    note, begin, end = evidence
    if note.low.endswith(("non-", "non "), 0, begin) or _RATE.match(note.low, end):
        return True
    if evidence.words == "mets":
        return bool(_EXERCISE.search(evidence.wording))
    subjects = note.mentions_in(begin - _REACH, begin)[-1:] if evidence.words in ("recurred", "relapsed") else []
    return any(
        m["code"].startswith(("symptom:", "disease:")) and begin - m["end"] < len(" has now ") + 1 for m in subjects
    )


def _is_sure(finding: Record, evidence: Evidence) -> bool:
    return is_affirmed(finding) and evidence.rank != Rank.PROVISIONAL and not evidence.is_general


def _distant(note: Note, primaries: list[Site]) -> Iterator[tuple[Evidence, list[str]]]:
    claims = [
        (name, evidence, _sites(evidence, primaries)) for name, evidence in _affirmed(note, "metastasis:", "METASTASIS")
    ]
    claims += [(name, evidence, []) for name, evidence in _affirmed(note, "recurrence:distant", "") if name]
    regional = any(name in _REGIONAL_CODES or any(site.name == NODE for site in sites) for name, _, sites in claims)
    regional = regional or any(_is_limited(value) for value in note.values)
    for name, evidence, sites in claims:
        far = [site.name for site in sites if _is_far(site, primaries)]
        before = note.low[max(evidence.sentence[0], evidence.begin - 45) : evidence.end]
        in_form = note.is_report and evidence.rank >= Rank.GROSS
        far = far or (["lung"] if _OTHER_LUNG.search(evidence.wording) and any(s.name == "lung" for s in sites) else [])
        if name not in _REGIONAL_CODES and (far or ("distant" in before[-30:] and not in_form)):
            yield evidence, far
        elif sites or name in _REGIONAL_CODES or in_form:
            continue
        # "Metastatic breast cancer" is often said where only the axilla is meant.
        elif (
            (name and name not in _NO_SITE_CODES)
            or _FAR.search(before)
            or _NEWS.search(before)
            or _AT_FIRST.search(evidence.wording)
            or not (regional or _NODAL.search(evidence.wording))
        ):
            yield evidence, []
    for value in note.values:
        if value["kind"] == "tnm_m" and "M1" in value["value"]:
            yield Evidence(note, value["begin"], value["end"]), []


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
    """Where the metastasis is: "liver and bone metastases", "metastatic to the liver", or its specimen's organ."""
    note, begin, end = evidence
    first, last = note.sentence(begin, end)
    places = note.places_in(begin, end)
    edge = begin
    for place in reversed(note.places_in(max(first, begin - _REACH), begin)):
        if not _SITE_FIRST.fullmatch(note.low, place.end, edge):
            break
        places, edge = [place, *places], place.begin
    edge = end
    for place in note.places_in(end, min(last, end + _REACH)):
        if _names_a_primary(note, place):
            continue
        if (_TO_SITE.fullmatch(note.low, end, place.begin) and edge == end) or _LIST_GOES_ON.fullmatch(
            note.low, edge, place.begin
        ):
            places, edge = [*places, place], place.end
    places = [
        place for place in places if not _names_a_primary(note, place) and not _OF_NODES.match(note.low, place.end)
    ]
    if not places and (heading := heading_place(note, begin)):
        places = [heading] if "node" not in evidence.wording else []
    if not places and _BIOPSY_SHOWED.search(note.low, max(first, begin - _REACH), begin):
        places = [
            place for place in note.places_in(max(first, begin - _REACH), begin) if not _names_a_primary(note, place)
        ][-1:]
    if not places and (found := _CONSISTENT_WITH.search(note.low, max(first, begin - 30), begin)):
        places = [place for place in note.places_in(first, found.start()) if not _names_a_primary(note, place)]
    if not places and "node" not in evidence.wording and (label := label_place(note, begin)):
        places = [label]
    own = {primary.region for primary in primaries if not primary.seeded}
    return [place.site for place in places if place.site.region not in own]


def _names_a_primary(note: Note, place: Place) -> bool:
    return bool(
        re.match(r" (?:cancer|ca\b|primary|origin|[a-z ]{0,25}carcinoma)", note.low[place.end : place.end + 40])
    )


def _found_elsewhere(statement: Statement, tumour: Tumour) -> Iterator[tuple[Evidence, list[str]]]:
    """ "Liver, biopsy: adenocarcinoma, consistent with colonic primary" never says "metastatic"."""
    note, begin, _ = statement.evidence
    place = heading_place(note, begin)
    if not (place and tumour.site and place.site.seeded and _is_far(place.site, [tumour.site])):
        return
    if (statement.named and statement.metastatic) or _is_separate_deposit(statement, place.site, tumour):
        yield statement.evidence, [place.site.name]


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
    neighbours = _FAR_ORGANS.get(site.name)
    return bool(neighbours and tumour.site and tumour.site.name not in (*neighbours, NODE) and not statement.named)
