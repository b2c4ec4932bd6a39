"""The cancer treatments that a patient has had, each with its first date."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from ocpipe.patients.anatomy import NODE
from ocpipe.patients.dating import When, earliest, lies_ahead, stated_date, when
from ocpipe.patients.evidence import Evidence
from ocpipe.patients.findings import is_affirmed
from ocpipe.patients.location import heading_place
from ocpipe.patients.note import Note
from ocpipe.patients.sources import Rank
from ocpipe.patients.tumour import Tumour
from ocpipe.pipeline.record import Record

_DRUGS = ("cancer-drug:", "regimen:", "drug-class:")
_TREATMENT_CODES = (*_DRUGS, "surgery:", "therapy:")
_CANCER_THERAPY = re.compile(
    r"therapy:.*(?:chemo|radi(?:at|o)|immuno|hormone-therapy|androgen|ovarian|brachy|proton|stem-cell|marrow|car-t"
    r"|targeted|her2|endocrine)"
)
_INTENDED = (
    r"will|would|shall|should|may(?! of|,? \d)|might|could(?! not tol)|schedul\w+|plan(?:s|ned|ning)?(?! \d)(?!:)"
    r"|to (?:undergo|have|start|begin|receive|discuss|be seen)|anticipat\w+|await\w*|appointment|proceed"
    r"|(?:wants?|wishes|hopes?|agree[sd]) (?:to|for)"
)
_TALKED_OF = (
    r"recommend\w*|consider\w*|discuss\w*|candidate|option\w*|offer\w*|refer\w*|consult\w*"
    r"|(?:we|i) (?:\w+ )?reviewed(?! (?:the|her|his) (?:path|slide|record|imag))|reviewed (?:the )?side effects"
)
_TURNED_DOWN = r"declin\w+|refus\w+|allerg\w+|too \w+ for|(?:unfit|ineligible) for|rather than|instead of"
_DONE = r"s/p|status post|after|continue|completed|following|underwent|received|and (?:had|started|began)"
# "We will start ", but not "she was referred after ".
_NOT_YET = re.compile(rf"\b(?:{_INTENDED}|{_TALKED_OF}|{_TURNED_DOWN})\b(?:(?!\b(?:{_DONE})\b)[^;])*\Z")
# " would be an option", " and trametinib are reserved", " if symptoms worsen"
_NOT_YET_AFTER = re.compile(
    r"""(?:[ ](?:and|or|plus)[ ][a-z\-]+|,[ ]which)?[ ]
          (?: (?:would|could|can|may|might)[ ]be[ ](?!continu|contribut|caus|stop|held|resum|the[ ]cause)
            | (?:is|are|was|were|remains?)[ ]
                (?:an[ ](?:option|alternative)|reserved|planned|scheduled|set[ ]for|recommended|offered|discussed)
            | (?:is[ ]|are[ ])?to[ ](?:begin|start|follow) | if\b | at[ ]progression )
      | [a-z, ]{1,25}(?:not|never)[ ](?:yet[ ])?(?:started|begun|filled|took)[ ](?:it|this|yet)\b""",
    re.VERBOSE,
)
_WAS_DISCUSSED = re.compile(r"\b(?:was|were) (?:all |also )?(?:discussed|explained)")
# Without one of these, an item of the plan is only intended: "1. Lumpectomy. 2. Radiation."
_UNDER_WAY = re.compile(
    r"\b(?:cont(?:inu\w+)?|start\w*|beg[aiu]n|resum\w+|switch\w*|stop\w*|discontinu\w+|complet\w+|finish\w+|s/p|post|on"
    r"|underwent|receiv\w+|had|tak\w+|tolerat\w+|cycle|c\d+(?:d\d+)?|today|given|refill|increase|reduce|her|his"
    r"|performed|since|show\w+|reveal\w+|done|x ?\d+)\b"
)
_VERB = re.compile(r"\b(?:is|are|was|were|has|have)\b")
# "radiation oncology", "platinum-sensitive", "methotrexate for her arthritis"
_NOT_A_TREATMENT = re.compile(
    r"[ \-](?:consult|planning|oncolog|scar|incision|site|bed|cavity|specimen|margin|naive|teaching|education|exposure"
    r"|sensitive|dose(?: reduction tech|: (?:dlp|ctdi))|carries "
    r"|for (?:her |his )?(?:rheumat|ra\b|psoria|lupus|crohn|ectopic|arthritis|vasculitis|multiple sclerosis|acne))"
)
# From a side to its operation: " breast, needle-localized ".
_AFTER_SIDE = re.compile(r"(?:,? (?!\w+ectomy|and|with|s/p|cancer|status|treated|post)[a-z\-]+){0,4},? ")
_WAS_GIVEN = re.compile(
    r"\b(?:post|after|following|neo-?adjuvant|pre-?operative|underwent|received|effects?|changes)\b"
)
_ITEM_OPENS = re.compile(r"[\W\d]*(?:(?:neo)?adjuvant )?")
_TREATMENT_WORD = re.compile(r"ectomy|therapy|ion$|^chemo$|^xrt$|whipple|debulking|turbt")
_UNSPECIFIC = ("excision", "resection", "dissection")
_UNSPECIFIC_NAME = re.compile(rf"(?:(?:left|right|bilateral) )?(?:{'|'.join(_UNSPECIFIC)})")
_SPELLINGS = {
    "chemo": "chemotherapy",
    "xrt": "radiation therapy",
    "radiation": "radiation therapy",
    "radiotherapy": "radiation therapy",
}


class Treatment(NamedTuple):
    name: str
    when: When | None
    evidence: list[Evidence]

    def __str__(self) -> str:
        return f"{self.name} ({self.when})" if self.when else self.name


def find_treatments(notes: list[Note], tumours: list[Tumour]) -> list[Treatment]:
    """In order of date. A drug is listed once, and an operation once for each side and year."""
    groups: defaultdict[tuple[str, str | None], list[tuple[str, Evidence]]] = defaultdict(list)
    seen: set[tuple[str, str]] = set()
    for note in notes:
        for name, is_surgery, evidence in _given(note):
            if is_surgery and _removed_no_cancer(evidence, tumours):
                continue
            side = _side(evidence) if is_surgery else None
            if (name, evidence.wording) not in seen:
                seen.add((name, evidence.wording))
                groups[_family(name, is_surgery), side].append((name, evidence))
    for family, side in list(groups):
        sided = [key for key in groups if key[0] == family and key[1]]
        if side is None and sided:
            unsided = groups.pop((family, None))
            groups[sided[0]] += unsided if len(sided) == 1 else []
    treatments = [treatment for (_, side), group in groups.items() for treatment in _episodes(side, group)]
    if any("ectomy" in treatment.name for treatment in treatments):
        treatments = [t for t in treatments if _UNSPECIFIC_NAME.fullmatch(t.name) is None or (t.when and t.when.stated)]
    return sorted(treatments, key=lambda treatment: treatment.when.order if treatment.when else ("~", True))


def _removed_no_cancer(operation: Evidence, tumours: list[Tumour]) -> bool:
    """A specimen of an organ that no tumour is of, in which none was found: a gallbladder, a meningioma."""
    note, begin, _ = operation
    part, place = note.part(begin), heading_place(note, begin)
    if not (part and place and tumours) or place.site.name == NODE:
        return False
    if any(t.lies_in(place.site) or not t.site or place.site.name in t.site.spreads_to for t in tumours):
        return False
    return not any(
        mention["code"].startswith(("cancer:", "metastasis:")) for mention in note.mentions_in(part.begin, part.end)
    )


def _family(name: str, is_surgery: bool) -> str:
    """ "Modified radical mastectomy" and "mastectomy" are one operation, and so are all the names of radiation."""
    if re.search("radiation|radiotherapy", name) and "chemo" not in name:
        return "radiation"
    if name in ("partial mastectomy", "breast-conserving surgery", "quadrantectomy"):
        return "lumpectomy"
    return name.split()[-1] if is_surgery or name.endswith(" chemotherapy") else name


def _episodes(side: str | None, group: list[tuple[str, Evidence]]) -> Iterator[Treatment]:
    """Operations and radiation can be repeated, which shows in dates that lie years apart."""
    dated = [(name, evidence, when(evidence)) for name, evidence in group]
    years = sorted({int(date.date[:4]) for _, _, date in dated if date and date.stated})
    repeatable = side or re.search("radi|ectomy|ion$", group[0][0])
    starts = [year for index, year in enumerate(years) if index and repeatable and year - years[index - 1] > 1]
    episodes: defaultdict[int, list[tuple[str, Evidence, When | None]]] = defaultdict(list)
    for name, evidence, date in dated:
        episodes[sum(start <= int(date.date[:4]) for start in starts) if date else 0].append((name, evidence, date))
    for episode in episodes.values():
        name = max(episode, key=lambda each: (" " in each[0] and each[1].rank >= Rank.FINAL, len(each[0])))[0]
        first = earliest([date for _, _, date in episode])
        quotes = sorted(
            (evidence for _, evidence, _ in episode),
            key=lambda each: not first or each.wording != first.evidence.wording,
        )
        yield Treatment(f"{side} {name}" if side and side not in name else name, first, quotes)


def _side(evidence: Evidence) -> str | None:
    note, begin, end = evidence
    if inside := note.sides_in(begin, end):
        return inside[0].name
    sides = note.sides_in(max(evidence.sentence[0], begin - 70), begin)
    return next((side.name for side in sides if _AFTER_SIDE.fullmatch(note.low, side.end, begin)), None)


def _given(note: Note) -> Iterator[tuple[str, bool, Evidence]]:
    """Surgery needs a frame, which tells an operation for a tumour from any other."""
    frames = {
        frame["end"]: frame for frame in note.record["frames"] if frame["frame"] == "CANCER_THERAPEUTIC_PROCEDURE"
    }
    findings: list[tuple[Record, str, bool]] = []
    for mention in note.mentions:
        code = mention["code"]
        framed = [
            frames.pop(end)
            for end in range(mention["begin"] + 1, mention["end"] + 1)
            if end in frames and code.startswith(("surgery:", "therapy:"))
        ]
        if code.startswith(_DRUGS) or _CANCER_THERAPY.match(code) or framed:
            name = " ".join(word.lower() if word[1:].islower() else word for word in mention["name"].split())
            findings.append((mention, name, code.startswith("surgery:")))
    for frame in frames.values():
        name = " ".join(frame["text"].lower().split())
        if _TREATMENT_WORD.search(name):
            findings.append((frame, _SPELLINGS.get(name, name), name not in _SPELLINGS and "therapy" not in name))
    for finding, name, is_surgery in findings:
        evidence = Evidence(note, finding["begin"], finding["end"])
        if name in _UNSPECIFIC and re.search("node|axilla", evidence.heading or evidence.wording.rpartition(name)[0]):
            name = f"lymph node {name}"
        if _took_place(finding, evidence) and (is_surgery or not _is_remark_of_pathologist(evidence)):
            yield name, is_surgery, evidence


def _is_remark_of_pathologist(therapy: Evidence) -> bool:
    """Outside the history, a report names drugs to say what a result predicts, unless it says that they were given."""
    return therapy.rank >= Rank.GROSS and not (therapy.is_past or _WAS_GIVEN.search(therapy.wording))


def _took_place(finding: Record, evidence: Evidence) -> bool:
    note, begin, end = evidence
    stopped = any(cue["text"].lower().startswith("no longer") for cue in finding["cues"])
    if not is_affirmed(finding | {"negated": False} if stopped else finding) or note.section(begin) == "allergies":
        return False
    if not note.low[begin:end].strip() or _NOT_A_TREATMENT.match(note.low, end) or note.low.endswith("pre-", 0, begin):
        return False
    if _NOT_YET.search(evidence.lead(150)) or _NOT_YET_AFTER.match(note.low, end):
        return False
    if _WAS_DISCUSSED.search(note.low, end, evidence.sentence[1]) and not _UNDER_WAY.search(evidence.lead(150)):
        return False
    if date := stated_date(evidence):
        return not (lies_ahead(date) or date.evidence.words.startswith(("next", "in ")))
    return not _is_item_of_plan(evidence)


def _is_item_of_plan(evidence: Evidence) -> bool:
    """In an assessment, an item is a sentence that opens with a treatment and has no verb."""
    note, (first, _), section = evidence.note, evidence.sentence, evidence.note.section(evidence.begin)
    if section not in ("plan", "assessment", "assessment_and_plan") or note.is_report:
        return False
    if _UNDER_WAY.search(evidence.wording) or re.search(r"\bafter\b", evidence.lead(150)):
        return False
    if section == "plan":
        return True
    named = [
        mention for mention in note.mentions_in(first, evidence.end) if mention["code"].startswith(_TREATMENT_CODES)
    ]
    return bool(
        named and _ITEM_OPENS.fullmatch(note.low, first, named[0]["begin"]) and not _VERB.search(evidence.wording)
    )
