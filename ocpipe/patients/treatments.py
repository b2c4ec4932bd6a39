"""The cancer treatments that a patient has had, each with its first date."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from ocpipe.patients.dating import When, earliest, lies_ahead, stated_date, when
from ocpipe.patients.evidence import Evidence
from ocpipe.patients.findings import is_affirmed
from ocpipe.patients.note import Note
from ocpipe.patients.sources import Rank
from ocpipe.pipeline.record import Record

_DRUGS = ("cancer-drug:", "regimen:", "drug-class:")
_CANCER_THERAPY = re.compile(
    r"therapy:.*(?:chemo|radi(?:at|o)|immuno|hormone-therapy|androgen|ovarian|brachy|proton|stem-cell|marrow|car-t"
    r"|targeted|her2|endocrine)"
)
_NOT_YET = re.compile(
    r"\b(?:will|would|shall|should|may(?! of|,? \d)|might|could(?! not tol)|to (?:undergo|have|start|begin|receive"
    r"|discuss|be seen)"
    r"|schedul\w+|plan(?:s|ned|ning)?(?! \d)(?!:)|recommend\w*|consider\w*|discuss\w*"
    r"|reviewed (?:the )?side effects|anticipat\w+|candidate|option\w*|offer\w*|refer\w*|await\w*|appointment"
    r"|consult\w*|declin\w+|refus\w+|allerg\w+|proceed)\b"
    r"(?:(?!\b(?:s/p|status post|after|continue|completed|following|underwent|received|and (?:had|started"
    r"|began))\b)[^;])*\Z"
)
# Without one of these, an item of the plan is only intended: "1. Lumpectomy. 2. Radiation."
_UNDER_WAY = re.compile(
    r"\b(?:cont(?:inu\w+)?|start\w*|beg[aiu]n|resum\w+|switch\w*|stop\w*|discontinu\w+|complet\w+|finish\w+|s/p|post|on"
    r"|after|underwent|receiv\w+|had|tak\w+|tolerat\w+|cycle|c\d+(?:d\d+)?|today|given|refill|increase|reduce|her|his)\b"
)
_NOT_A_TREATMENT = re.compile(
    r"[ \-](?:consult|planning|oncolog|scar|incision|site|bed|cavity|specimen|margin|naive|teaching|education|is "
    r"(?:planned|scheduled|recommended)|exposure|dose(?: reduction tech|: (?:dlp|ctdi))"
    r"|carries |for (?:her |his )?(?:rheumat|ra\b|psoria|lupus|crohn|ectopic|arthritis|vasculitis"
    r"|multiple sclerosis|acne))"
)
_SIDE_BEFORE = re.compile(
    r"\b(left|right|bilateral)\b(?:,? (?!\w+ectomy|and|with|s/p|cancer|status|treated|post)[a-z\-]+){0,4},? \Z"
)
_TREATMENT_WORD = re.compile(r"ectomy|therapy|ion$|^chemo$|^xrt$|whipple|debulking|turbt")
_UNSPECIFIC = ("excision", "resection", "dissection")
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


def find_treatments(notes: list[Note]) -> list[Treatment]:
    """In order of date. A drug is listed once, and an operation once for each side and year."""
    groups: defaultdict[tuple[str, str | None], list[tuple[str, Evidence]]] = defaultdict(list)
    seen: set[tuple[str, str]] = set()
    for note in notes:
        for name, is_surgery, evidence in _given(note):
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
        treatments = [t for t in treatments if t.name not in _UNSPECIFIC or (t.when and t.when.stated)]
    return sorted(treatments, key=lambda treatment: treatment.when.order if treatment.when else ("~", True))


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
    found = _SIDE_BEFORE.search(note.low, max(note.sentence(begin, end)[0], begin - 70), begin)
    return found[1] if found else None


def _given(note: Note) -> Iterator[tuple[str, bool, Evidence]]:
    """Surgery needs a frame, which tells an operation for a tumour from any other."""
    frames = {
        frame["end"]: frame for frame in note.record["frames"] if frame["frame"] == "CANCER_THERAPEUTIC_PROCEDURE"
    }
    findings: list[tuple[Record, str, bool]] = []
    for mention in note.record["mentions"]:
        code = mention["code"] or ""
        framed = [
            frames.pop(end)
            for end in range(mention["begin"] + 1, mention["end"] + 1)
            if end in frames and code.startswith(("surgery:", "therapy:"))
        ]
        if code.startswith(_DRUGS) or _CANCER_THERAPY.match(code) or framed:
            name = mention["name"] if mention["name"].isupper() else mention["name"].lower()
            findings.append((mention, name, code.startswith("surgery:")))
    for frame in frames.values():
        name = " ".join(frame["text"].lower().split())
        if _TREATMENT_WORD.search(name):
            findings.append((frame, _SPELLINGS.get(name, name), name not in _SPELLINGS and "therapy" not in name))
    for finding, name, is_surgery in findings:
        evidence = Evidence(note, finding["begin"], finding["end"])
        if name in _UNSPECIFIC and "node" in (evidence.heading or evidence.wording.rpartition(name)[0]):
            name = f"lymph node {name}"
        if _took_place(finding, evidence):
            yield name, is_surgery, evidence


def _took_place(finding: Record, evidence: Evidence) -> bool:
    note, begin, end = evidence
    stopped = any(cue["text"].lower().startswith("no longer") for cue in finding["cues"])
    if not is_affirmed(finding | {"negated": False} if stopped else finding) or note.section(begin) == "allergies":
        return False
    if not note.low[begin:end].strip() or _NOT_A_TREATMENT.match(note.low, end) or note.low.endswith("pre-", 0, begin):
        return False
    if note.section(begin) == "plan" and not _UNDER_WAY.search(evidence.wording):
        return False
    date = stated_date(evidence)
    return not (
        _NOT_YET.search(note.low, max(note.sentence(begin, end)[0], begin - 150), begin)
        or (date and (lies_ahead(date) or date.evidence.words.startswith(("next", "in "))))
    )
