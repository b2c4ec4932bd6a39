"""The organ and side that a note gives a diagnosis."""

import re

from ocpipe.patients.anatomy import NODE, Place, Side, site_named, site_of_histology, typical_sites
from ocpipe.patients.note import Note
from ocpipe.patients.sources import Rank
from ocpipe.patients.statement import Statement
from ocpipe.pipeline.record import Record

# What may stand between an organ or side and its cancer: "breast invasive ductal carcinoma".
_BETWEEN_NAME = re.compile(
    r"(?:[ \-.]++(?!(?:with|and|or|for|of|in|to|from|no|shows?|is|was|has|mass|biopsy|lesion|nodule"
    r"|by|metasta\w*)\b)[a-z0-9+\-']++){0,5}[ \-.]+"
)
# From a cancer to its organ: " in situ (DCIS) of the upper outer left ".
_OF_SITE = re.compile(
    r"(?: neoplasm| tumou?r)?"
    r"(?:[ \-]+in[ \-]situ| ?\([^()]{0,30}\)|,? [a-z\- ]{0,25}type,?| and (?:dcis|lcis)|,? grade \w+,?)*"
    r"(?:[ .]+(?P<link>of|(?:arising|originating) (?:in|from)|from|in|involving)|,)[ .]+"
    r"(?:(?:the|her|his|a|left|right|lt|rt|l|r|both|bilateral|upper|lower|distal|proximal"
    r"|mid|head|body|tail|of|ascending|descending|transverse|urinary|lateral|anterior|posterior|floor|lobe|outer"
    r"|inner|female|male|unspecified|overlapping|sites?|part)[ .]+){0,6}"
)
# "consistent with a known " colon " primary"
_ORIGIN_BEFORE = re.compile(
    r"(?:consistent with|compatible with|favou?r\w*|from|of|primary:?) "
    r"(?:(?:an?|the|her|his|patient's|known|primary|left|right|metastatic|metastasis from) )*\Z"
)
_ORIGIN_AFTER = re.compile(r" (?:primary|origin)")
# These are followed by where the cancer has gone, and not by where it began.
_SECONDARY = re.compile(r"secondary|carcinomatosis")
_OPENS_LABEL = re.compile(r"(?:\A|[\n.:\-]) *(?:(?:left|right) )?\Z")
# From a label to its finding: ": invasive ", " with incidental ".
_LABELS = re.compile(r"(?::| with(?= incidental))(?:[ \-]++(?!invol|extension|positive|with|and)[a-z\-]++,?){0,5} +")
_ENDS_HEADING = re.compile(r"-[.\n]| - ")
_SIDE_AFTER = re.compile(r"(?:, | \()(?:left|right)(?= ?[,.;)]|\Z)")  # "breast cancer, right,"
_SAMPLED = re.compile(r"biops|ectomy|resect|:|reveal|show|confirm")
CALLED_PRIMARY = re.compile(r"(?:new|second|separate|another) primary|metachronous")
_BIOPSY = ("biopsy", "a biopsy", "core", "pathology")
_NEAR = 120


def locate(statement: Statement, finding: Record, lead: int) -> None:
    """Fills in the site and the side. `lead` is where the words begin that may describe this diagnosis."""
    place, statement.named = _own_place(statement, lead)
    if place is None and not statement.metastatic:
        place = _place_found_in(statement, finding)
    if place:
        place = _as_primary_site(statement, place, lead)
    implied = site_of_histology(f"{statement.evidence.words} {statement.histology or ''}", "implied_by")
    if not implied and not statement.named and statement.has_gleason_score:
        implied = site_named("prostate")
    # Mesothelioma is of the pleura unless it is called peritoneal.
    if implied and not (place and statement.named and (implied.name, place.site.name) == ("pleura", "peritoneum")):
        statement.site, statement.site_evidence, statement.named = implied, statement.evidence, True
        place = place if place and place.site is implied else None
    elif place:
        statement.put_in(place)
    if side := _side(statement, place, lead):
        statement.put_on(side)


def _as_primary_site(statement: Statement, place: Place, lead: int) -> Place | None:
    """None where the place is one that the cancer has reached."""
    note, begin, end = statement.evidence
    if statement.metastatic and _SECONDARY.search(note.low, lead, end):
        statement.named = False
        return None
    if not statement.metastatic and CALLED_PRIMARY.search(statement.evidence.wording):
        statement.named = True
    if place.site.seeded and not statement.named:
        is_invaded = note.is_report and place.site.name != NODE and place != heading_place(note, begin)
        if is_invaded or "lymphoma" in (statement.histology or ""):
            return None
    if place.site.name == NODE:
        statement.metastatic = True
        return None
    is_called_its_own = statement.named and (place.begin > begin or not note.is_report)
    return place if is_called_its_own else neighbour_of_histology(statement, place)


def neighbour_of_histology(statement: Statement, place: Place) -> Place:
    """A squamous carcinoma in a "uterus" is of its cervix, and a urothelial one in the prostate of the bladder."""
    if place.site.gives_way_to not in {site.name for site in typical_sites(statement.histology)}:
        return place
    return next((other for other in statement.note.places if other.site.name == place.site.gives_way_to), place)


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
        in_heading = _ENDS_HEADING.search(low, place.end, begin) or (part and place.begin < part.heading_end <= begin)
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
        return _organ_of_specimen(statement, place)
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
    if earlier and _SAMPLED.search(note.low, earlier[0].begin, begin):
        return next((place for place in earlier if place.site.name == NODE), earlier[0])
    if not note.is_report and sentence_begin > 2 and note.low.startswith(_BIOPSY, sentence_begin):
        # "… a right breast mass. Biopsy showed carcinoma."
        sampled = note.places_in(*note.sentence(sentence_begin - 3, sentence_begin - 2))
        return sampled[0] if len({place.site for place in sampled}) == 1 else None
    return None


def _organ_of_specimen(statement: Statement, first: Place) -> Place:
    """Of several, such as prostate and bladder, the one that a form's "Tumor site:" or the histology chooses."""
    note, begin, _ = statement.evidence
    part = note.part(begin)
    if part is None or first.site.name == NODE:
        return first
    organs = [place for place in note.places_in(part.begin, part.heading_end) if not place.site.seeded]
    if organs and organs[-1].site.name == first.site.gives_way_to and not note.was_resected(begin):
        return organs[-1]  # "Uterus, endocervix, biopsy"
    sites, typical = {place.site for place in organs}, typical_sites(statement.histology)
    stated = [place for place in note.site_fields if place.site in sites or place.site.name == first.site.gives_way_to]
    if chosen := stated or [place for place in organs if place.site in typical]:
        return chosen[0]
    statement.other_organs = [place for place in organs if place.site is not first.site]
    return first


def label_place(note: Note, offset: int) -> Place | None:
    """The organ that alone labels the finding: "Cervix: invasive adenocarcinoma", "LIVER: Multiple metastases"."""
    begin = note.sentence(offset, offset + 1)[0]
    for place in reversed(note.places_in(max(begin, offset - _NEAR), offset)):
        if _LABELS.fullmatch(note.low, place.end, offset) and _OPENS_LABEL.search(
            note.low, max(0, place.begin - 12), place.begin
        ):
            return place
    return None


def was_removed_by_name(statement: Statement) -> bool:
    """Whether its specimen's operation is named after its organ, as a cystectomy is after the bladder."""
    note, part = statement.note, statement.note.part(statement.evidence.begin)
    places = note.places_in(part.begin, part.heading_end) if part else []
    return any(place.site is statement.site and _is_operation(note, place) for place in places)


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
    if not statement.metastatic and (found := _SIDE_AFTER.match(note.low, end)):
        return note.sides_in(*found.span())[0]
    if part and not statement.metastatic:
        sides = note.sides_in(part.begin, part.heading_end)
        both = {"left", "right"} <= {side.name for side in sides}
        return sides[0]._replace(name="bilateral") if both else next(iter(sides), None)
    if statement.site is None or (statement.metastatic and statement.rank >= Rank.GROSS):
        return None
    # "Breast cancer, treated with left mastectomy" gives a side, and a bilateral mastectomy does not.
    organs = [other for other in note.places_in(*note.sentence(begin, end)) if other.site is statement.site]
    sides = list(filter(None, map(note.side_of, organs)))
    return sides[0] if {side.name for side in sides} in ({"left"}, {"right"}) else None
