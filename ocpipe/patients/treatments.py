"""The cancer treatments that a patient has had, each with its first date."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from ocpipe.patients.anatomy import NODE
from ocpipe.patients.dating import When, dated_first, earliest, when
from ocpipe.patients.evidence import Evidence
from ocpipe.patients.intent import DRUGS, is_remark_of_pathologist, took_place
from ocpipe.patients.location import heading_place
from ocpipe.patients.note import Note
from ocpipe.patients.sources import Rank
from ocpipe.patients.tumour import Tumour
from ocpipe.pipeline.record import Record

_CANCER_THERAPY = re.compile(
    r"therapy:.*(?:chemo|radi(?:at|o)|immuno|hormone-therapy|androgen|ovarian|brachy|proton|stem-cell|marrow|car-t"
    r"|targeted|her2|endocrine)"
)
# From a side to its operation: " breast, needle-localized ".
_AFTER_SIDE = re.compile(r"(?:,? (?!\w+ectomy|and|with|s/p|cancer|status|treated|post)[a-z\-]+){0,4},? ")
_TREATMENT_WORD = re.compile(r"ectomy|therapy|ion$|^chemo$|^xrt$|whipple|debulking|turbt")
_UNSPECIFIC = ("excision", "resection", "dissection")
_UNSPECIFIC_NAME = re.compile(rf"(?:(?:left|right|bilateral) )?(?:{'|'.join(_UNSPECIFIC)})")
_SPELLINGS = {
    "chemo": "chemotherapy",
    "xrt": "radiation therapy",
    "radiation": "radiation therapy",
    "radiotherapy": "radiation therapy",
}
# By family and side: each mention with its name.
_Groups = defaultdict[tuple[str, str | None], list[tuple[str, Evidence]]]


class Treatment(NamedTuple):
    name: str
    when: When | None
    evidence: list[Evidence]

    def __str__(self) -> str:
        return f"{self.name} ({self.when})" if self.when else self.name


def find_treatments(notes: list[Note], tumours: list[Tumour]) -> list[Treatment]:
    """In order of date. A drug is listed once, and an operation once for each side and year."""
    groups: _Groups = defaultdict(list)
    seen: set[tuple[str, str]] = set()
    for note in notes:
        for name, is_surgery, evidence in _given(note):
            if is_surgery and _removed_no_cancer(evidence, tumours):
                continue
            side = _side(evidence) if is_surgery else None
            if (name, evidence.wording) not in seen:
                seen.add((name, evidence.wording))
                groups[_family(name, is_surgery), side].append((name, evidence))
    _merge_unsided(groups)
    treatments = [treatment for (_, side), group in groups.items() for treatment in _episodes(side, group)]
    if any("ectomy" in treatment.name for treatment in treatments):
        treatments = [t for t in treatments if _UNSPECIFIC_NAME.fullmatch(t.name) is None or (t.when and t.when.stated)]
    return sorted(treatments, key=lambda treatment: treatment.when.order if treatment.when else ("~", True))


def _merge_unsided(groups: _Groups) -> None:
    """A mastectomy without a side is the left one if that is the only one, and one of the two if there are both."""
    for family in [family for family, side in groups if side is None]:
        if sided := [key for key in groups if key[0] == family and key[1]]:
            unsided = groups.pop((family, None))
            if len(sided) == 1:
                groups[sided[0]] += unsided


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
        quotes = dated_first((evidence for _, evidence, _ in episode), first)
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
        ends = range(mention["begin"] + 1, mention["end"] + 1) if code.startswith(("surgery:", "therapy:")) else ()
        framed = [frames.pop(end) for end in ends if end in frames]
        if code.startswith(DRUGS) or _CANCER_THERAPY.match(code) or framed:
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
        if took_place(finding, evidence) and (is_surgery or not is_remark_of_pathologist(evidence)):
            yield name, is_surgery, evidence
