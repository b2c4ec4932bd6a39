"""What each cancer diagnosis in a note says: of whom, of which organ and side, and of what histology."""

import re
from dataclasses import dataclass, replace

from ocpipe.patients.anatomy import NODE, Place, Side, Site, find_places, site_of_histology
from ocpipe.patients.evidence import Evidence
from ocpipe.patients.findings import is_affirmed
from ocpipe.patients.histology import name_histology
from ocpipe.patients.note import Note
from ocpipe.patients.sources import Rank
from ocpipe.pipeline.record import Record

# Registries count these tumours, though their names do not say that they are malignant.
_REPORTABLE = ("neoplasm:pheochromocytoma", "neoplasm:paraganglioma", "neoplasm:germ-cell-tumor")
_HEAD = re.compile(r"\b(?<!non[ \-](?=mel))[a-z]*(?:oma|emia)s?\b|cancer|tumou?r|malignan\w+|neoplasm|syndrome|\bca\b")
_NO_DIAGNOSIS = re.compile(
    r"[ \-](?:screening|cent(?:er|re)|risk|prevention|gene|genetic|predisposition|susceptibility|marker|antigen"
    r"|institute|society|registry"
    r"|protocol|staging manual|patients|trial|committee|research|panel|clinic|free|support|awareness"
    r"|and lymphoma society)\b"
)
_BETWEEN_NAME = re.compile(
    r"(?:[ \-.]++(?!(?:with|and|or|for|of|in|to|from|no|shows?|is|was|has|mass|biopsy|lesion|nodule"
    r"|metasta\w*)\b)[a-z0-9+\-']++){0,5}[ \-.]+"
)
_OF_SITE = re.compile(
    r"(?: neoplasm| tumou?r)?"
    r"(?:[ \-]+in[ \-]situ| ?\([^()]{0,30}\)|,? [a-z\- ]{0,25}type,?| and (?:dcis|lcis)|,? grade \w+,?)*"
    r"(?:[ .]+(?P<link>of|(?:arising|originating) (?:in|from)|from|in|involving)|,)[ .]+"
    r"(?:(?:the|her|his|a|left|right|lt|rt|l|r|both|bilateral|upper|lower|distal|proximal"
    r"|mid|head|body|tail|of|ascending|descending|transverse|urinary|lateral|anterior|posterior|floor|lobe|outer"
    r"|inner|female|male|unspecified|overlapping|sites?|part)[ .]+){0,6}"
)
_ORIGIN_BEFORE = re.compile(
    r"(?:consistent with|compatible with|favou?r\w*|from|of|primary:?) "
    r"(?:(?:an?|the|her|his|patient's|known|primary|left|right|metastatic|metastasis from) )*\Z"
)
_ORIGIN_AFTER = re.compile(r" (?:primary|origin)")
_METASTATIC_BEFORE = re.compile(
    r"(?:metasta[st][a-z]+|secondary(?! to)|deposits? of|implants? of)"
    r"(?:[ ,.\-]++(?!(?:and|but|with|no)\b)[a-z0-9+\-]++){0,6}[ ,.\-]+\Z"
)
_RECURRENT_BEFORE = re.compile(r"(?:recurrent|relapsed|recurrence of)(?: [a-z\-]+){0,5} \Z")
# These are followed by where the cancer has gone, and not by where it began.
_SECONDARY = re.compile(r"secondary|carcinomatosis")
_OPENS_LABEL = re.compile(r"(?:\A|[\n.:\-]) *(?:(?:left|right) )?\Z")
_LABELS = re.compile(r":(?:[ \-]++(?!invol|extension|positive|with|and)[a-z\-]++,?){0,5} +")
_CALLED_PRIMARY = re.compile(r"(?:new|second|separate|another) primary")
_OPENS_CANCERS = re.compile(r"(?:\b(?:(?:history|hx|survivor) of|h/o|hx|both|ha[sd]|with|for|synchronous)|:)\s+\Z")
_NEAR = 120


@dataclass(eq=False)
class Statement:
    """`named` is whether the site is called the cancer's own, and not only the place where it was found."""

    evidence: Evidence
    of_patient: bool
    histology: str | None
    metastatic: bool
    recurrent: bool
    site: Site | None = None
    site_evidence: Evidence | None = None
    named: bool = False
    side: str | None = None
    side_evidence: Evidence | None = None


def read_statements(note: Note) -> list[Statement]:
    """The affirmed diagnoses, and those of other people, which keep their values away from the patient's tumours."""
    statements: list[Statement] = []
    floor = 0
    for finding, begin, end in _diagnoses(note):
        sentence_begin, _ = note.sentence(begin, end)
        earlier, floor = max(floor, sentence_begin), end
        of_patient = finding["subject"] == "patient"
        if (
            not note.low[begin:end].strip()
            or _NO_DIAGNOSIS.match(note.low, end)
            or note.low.startswith("precancer", begin)
            or (of_patient and not is_affirmed(finding))
        ):
            continue
        lead = max(earlier, begin - _NEAR)
        statement = Statement(
            Evidence(note, begin, end),
            of_patient,
            name_histology(note.low, earlier, begin, end),
            metastatic=bool(_METASTATIC_BEFORE.search(note.low, lead, begin))
            or "carcinomatosis" in note.low[begin:end],
            recurrent=bool(_RECURRENT_BEFORE.search(note.low, lead, begin)),
        )
        _locate(statement, finding, lead)
        statements += [*_listed_before(statement, lead), statement]
    if _finds_no_cancer(note, statements):
        return [s for s in statements if s.evidence.rank != Rank.PROVISIONAL or s.evidence.is_past]
    return statements


def _listed_before(statement: Statement, lead: int) -> list[Statement]:
    """The other cancers of "history of breast, ovarian and thyroid cancer"."""
    note, begin, _ = statement.evidence
    if not (statement.named and statement.site_evidence) or statement.metastatic:
        return []
    others: list[Place] = []
    edge = statement.site_evidence.begin
    for place in reversed(note.places_in(lead, min(edge, begin))):
        if note.low[place.end : edge] not in (" and ", ", and ", *([", "] if others else [])):
            break
        others, edge = [place, *others], place.begin
    if not others or not _OPENS_CANCERS.search(note.low, max(0, edge - 30), edge):
        return []
    return [
        replace(statement, site=p.site, site_evidence=Evidence(note, p.begin, p.end), side=None, side_evidence=None)
        for p in others
    ]


def _finds_no_cancer(note: Note, statements: list[Statement]) -> bool:
    """Then the surgeon's or the frozen section's guess was wrong."""
    concluded = note.is_report and any(section["name"] == "diagnosis" for section in note.record["sections"])
    return concluded and "residual" not in note.low and all(s.evidence.rank < Rank.GROSS for s in statements)


def _diagnoses(note: Note) -> list[tuple[Record, int, int]]:
    """Frames, and the mentions that no frame covers, each with the span of its head word."""
    found = [
        (frame, frame["begin"], frame["end"]) for frame in note.record["frames"] if frame["frame"] == "CANCER_DIAGNOSIS"
    ]
    found = [each for each in found if not note.low.startswith(("non-melanoma", "non melanoma"), max(0, each[1] - 4))]
    covered = {offset for _, begin, end in found for offset in range(begin, end)}
    for mention in note.record["mentions"]:
        if _is_cancer(mention) and covered.isdisjoint(range(mention["begin"], mention["end"])):
            head = _HEAD.search(note.low, mention["begin"], mention["end"])
            found.append((mention, *(head.span() if head else (mention["begin"], mention["end"]))))
    return sorted(found, key=lambda each: each[1])


def _is_cancer(mention: Record) -> bool:
    code = mention["code"] or ""
    if ":" in code:
        return code.startswith(("cancer:", *_REPORTABLE))
    return mention["tui"] == "T191" and bool(
        re.search("cancer|carcinoma|sarcoma|melanoma|lymphoma|leuk|myeloma|blastoma", mention["text"].lower())
    )


def _locate(statement: Statement, finding: Record, lead: int) -> None:
    note, begin, end = statement.evidence
    implied = site_of_histology(f"{note.low[begin:end]} {statement.histology or ''}", "implied_by")
    place, statement.named = _own_place(statement, lead)
    if place is None and not statement.metastatic:
        place = _place_found_in(statement, finding)
    if statement.metastatic and place and _SECONDARY.search(note.low, lead, end):
        place, statement.named = None, False
    if place and not statement.metastatic and _CALLED_PRIMARY.search(statement.evidence.wording):
        statement.named = True
    if place and place.site.seeded and note.is_report and not statement.named and place != heading_place(note, begin):
        place = place if place.site.name == NODE else None  # Most likely a tissue that the tumour invades.
    if place and not statement.named and "lymphoma" in (statement.histology or "") and place.site.seeded:
        place = None
    if place and place.site.name == NODE:
        place, statement.metastatic = None, True
    if implied and not (place and statement.named and (implied.name, place.site.name) == ("pleura", "peritoneum")):
        statement.site, statement.site_evidence, statement.named = implied, statement.evidence, True
        place = place if place and place.site is implied else None
    elif place:
        statement.site, statement.site_evidence = place.site, Evidence(note, place.begin, place.end)
    if side := _side(statement, place, lead):
        statement.side, statement.side_evidence = side.name, Evidence(note, side.begin, side.end)


def _own_place(statement: Statement, lead: int) -> tuple[Place | None, bool]:
    """ "lung adenocarcinoma", "carcinoma of the left lung", "carcinoma, consistent with lung primary"."""
    note, begin, end = statement.evidence
    low, sentence_end = note.low, note.sentence(begin, end)[1]
    later = note.places_in(end, min(sentence_end, end + _NEAR))
    for place in later:
        if _ORIGIN_AFTER.match(low, place.end) and (
            _ORIGIN_BEFORE.search(low, end, place.begin) or low[end : place.begin] == ", "
        ):
            statement.metastatic = statement.metastatic or bool(heading_place(note, begin) not in (None, place))
            return place, True
    for place in reversed(note.places_in(lead, begin + 1)):
        part = note.part(begin)
        in_heading = low.startswith(("-.", " -"), place.end) or (part and place.begin < part.heading_end <= begin)
        adjacent = place.end > begin or _BETWEEN_NAME.fullmatch(low, place.end, begin)
        if adjacent and not in_heading and place.site.name != NODE and not _is_operation(note, place):
            return place, True
    if later and (link := _OF_SITE.fullmatch(low, end, later[0].begin)):
        named = link["link"] not in ("in", "involving", None)
        if named or not statement.metastatic:
            return later[0], named or (link["link"] is None and not note.is_report)
    return None, False


def _place_found_in(statement: Statement, finding: Record) -> Place | None:
    note, begin, end = statement.evidence
    if place := heading_place(note, begin):
        label = label_place(note, begin)
        if label and not place.site.seeded and not label.site.seeded and label.begin > place.begin:
            return label
        return _typical_place(statement, place) or place
    spans = [
        (element["begin"], element["end"]) for element in finding.get("elements", ()) if element["role"] == "LOCATION"
    ]
    if places := [place for span in spans for place in note.places_in(*span)]:
        return next(
            (place for place in places if place.site.name == NODE),
            min(places, key=lambda place: abs(place.begin - begin)),
        )
    sentence_begin = note.sentence(begin, end)[0]
    earlier = note.places_in(max(sentence_begin, begin - _NEAR), begin)
    if earlier and re.search(r"biops|ectomy|resect|:|reveal|show|confirm", note.low[earlier[0].begin : begin]):
        return next((place for place in earlier if place.site.name == NODE), earlier[0])
    return None


def _typical_place(statement: Statement, first: Place) -> Place | None:
    """In "Prostate and bladder: urothelial carcinoma", the histology chooses the organ."""
    note, begin, _ = statement.evidence
    part = note.part(begin)
    if part is None or first.site.name == NODE:
        return None
    typical = {
        place.site for key in ("usual_for", "typical_of") for place in find_places(statement.histology or "", key)
    }
    places = [place for place in note.places_in(part.begin, part.heading_end) if not place.site.seeded]
    sites = {place.site for place in places}
    if first.site.name == "uterus" and (cervix := _cervix(statement, places)):
        return cervix
    stated = next((place for place in note.site_fields if place.site in sites), None)
    return stated or next((place for place in places if place.site in typical), None)


def _cervix(statement: Statement, heading: list[Place]) -> Place | None:
    """A "uterus" includes its cervix: "Uterus, endocervix, biopsy", or one with a squamous carcinoma."""
    note = statement.evidence.note
    if (statement.histology or "").removeprefix("invasive ").startswith("squamous"):
        return next((place for place in note.places if place.site.name == "cervix"), None)
    last = heading[-1] if heading else None
    return last if last and last.site.name == "cervix" and not note.was_resected(last.begin) else None


def label_place(note: Note, offset: int) -> Place | None:
    """The organ that alone labels the finding: "Cervix: invasive adenocarcinoma", "LIVER: Multiple metastases"."""
    begin = note.sentence(offset, offset + 1)[0]
    for place in reversed(note.places_in(max(begin, offset - _NEAR), offset)):
        if _LABELS.fullmatch(note.low, place.end, offset) and _OPENS_LABEL.search(
            note.low, max(0, place.begin - 12), place.begin
        ):
            return place
    return None


def _is_operation(note: Note, place: Place) -> bool:
    return note.low.endswith(("ectomy", "whipple"), 0, place.end)


def heading_place(note: Note, offset: int) -> Place | None:
    """The first organ in the part's heading. A part that is only nodes is "lymph node", whatever organ they drain."""
    part = note.part(offset)
    places = note.places_in(part.begin, part.heading_end) if part else []
    if not part or not places:
        return None
    removed = [place for place in places if place.site.name != NODE and _is_operation(note, place)]
    nodes = [place for place in places if place.site.name == NODE]
    with_organ = removed or re.search(r"\b(?:and|with)\b|&", note.low[places[0].end : nodes[0].begin] if nodes else "")
    if nodes and not with_organ:
        return nodes[0]
    organs = [place for place in places if place.site.name != NODE]
    # "Ileum and colon, colectomy" is a colon, but "Ovary, hysterectomy" is an ovary.
    if removed and (organs[0].site.seeded or sum(organ.site is removed[0].site for organ in organs) > 1):
        return removed[0]
    return next(iter(organs), None)


def _side(statement: Statement, place: Place | None, lead: int) -> Side | None:
    note, begin, end = statement.evidence
    part = note.part(begin)
    side = note.side_of(place) if place and not (part and place.begin < part.heading_end) else None
    if side and not (side.name == "bilateral" and note.sides_in(side.end, begin)):  # "bilateral cancer: left IDC"
        return side
    for side in reversed(note.sides_in(lead, begin)):
        if _BETWEEN_NAME.fullmatch(note.low, side.end, begin) and not statement.metastatic:
            return side
    if part and not statement.metastatic:
        sides = note.sides_in(part.begin, part.heading_end)
        both = {"left", "right"} <= {side.name for side in sides}
        return sides[0]._replace(name="bilateral") if both else next(iter(sides), None)
    if statement.site is None or (statement.metastatic and statement.evidence.rank >= Rank.GROSS):
        return None
    # "Breast cancer, treated with left mastectomy" gives a side, and a bilateral mastectomy does not.
    organs = [other for other in note.places_in(*note.sentence(begin, end)) if other.site is statement.site]
    sides = list(filter(None, map(note.side_of, organs)))
    return sides[0] if {side.name for side in sides} in ({"left"}, {"right"}) else None
