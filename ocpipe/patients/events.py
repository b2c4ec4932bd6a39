"""Recurrence, and what it shares with metastasis: where a note affirms such an event, and its first date."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from ocpipe.patients.dating import When, befell, dated_first, earliest
from ocpipe.patients.evidence import Evidence
from ocpipe.patients.findings import is_affirmed
from ocpipe.patients.note import Note
from ocpipe.patients.sources import Rank
from ocpipe.patients.tumour import Tumour
from ocpipe.pipeline.record import Record

# "recurrence score", or a form's "Distant metastasis (pM): not applicable".
_NOT_AN_EVENT = re.compile(
    r"[ \-]+(?:score|risk|rate|free|work-?up|evaluation|survey|staging|potential|setting)\b|\s*(?:\(p?m\))?\s*:\s*"
    r"(?:\n|\Z|not|n/a|p?m[x0o]|cannot|unknown)|\s*\(p?m\)"
)
# " at 10 years is 12%"
_RATE = re.compile(r"(?: (?:is|at|of|with|was|estimated|about|\d+|years?|[a-z]+ alone))*:? [<>~]?\d+(?:\.\d)? ?%")
_EXERCISE = re.compile(r"exercise|treadmill|bruce|stress (?:test|echo)|capacity|achiev|workload|functional")
_NAMES_A_TUMOUR = re.compile(r"tumou?r|cancer|malignan|neoplas|carcinoma|metasta|\bdisease")
_LONGEST_NAME = 130


class Finding(NamedTuple):
    evidence: Evidence
    sites: list[str]


class Event(NamedTuple):
    when: When | None
    evidence: list[Evidence]
    sites: dict[str, Evidence]


def find_recurrence(notes: list[Note], tumours: list[Tumour]) -> Event | None:
    """In a patient without a known tumour, "another recurrence" is of something else unless its sentence names one."""
    found = [
        Finding(evidence, [])
        for note in notes
        for _, evidence in affirmed(note, "recurrence:", lambda frame: elements(frame, "RECURRENCE"))
        if tumours or _NAMES_A_TUMOUR.search(evidence.wording)
    ]
    return first_event(found)


def first_event(found: list[Finding]) -> Event | None:
    """Text that was copied forward counts at its first date: "two months ago" would else move with each note."""
    if not found:
        return None
    by_wording: dict[str, Evidence] = {}
    sites: dict[str, Evidence] = {}
    for evidence, named in found:
        by_wording.setdefault(evidence.wording, evidence)
        sites |= {site: evidence for site in named if site not in sites}
    first = earliest(list(map(befell, by_wording.values())))
    return Event(first, dated_first(by_wording.values(), first), sites)


def elements(frame: Record, role: str) -> list[Record]:
    return [element for element in frame["elements"] if element["role"] == role]


def affirmed(
    note: Note, category: str, spans_of: Callable[[Record], list[Record]] = lambda frame: []
) -> Iterator[tuple[str, Evidence]]:
    """Mentions of the category, each with its concept's name, and the spans of frames that no such mention covers."""
    mentions = [mention for mention in note.mentions if mention["code"].startswith(category)]
    findings = [(mention["code"].partition(":")[2], mention, mention) for mention in mentions]
    covered = {offset for mention in mentions for offset in range(mention["begin"], mention["end"])}
    for frame in note.record["frames"]:
        findings += [("", frame, span) for span in spans_of(frame) if span["begin"] not in covered]
    for name, finding, span in findings:
        evidence = Evidence(note, span["begin"], span["end"])
        is_sure = is_affirmed(finding) and evidence.rank != Rank.PROVISIONAL and not evidence.is_general
        if is_sure and not evidence.is_unticked and not _is_of_something_else(evidence):
            yield name, evidence


def _is_of_something_else(evidence: Evidence) -> bool:
    """ "Non-metastatic", a treadmill's METs, a rate in per cent, or a symptom that recurred."""
    note, begin, end = evidence
    if (
        note.low.endswith(("non-", "non "), 0, begin)
        or _NOT_AN_EVENT.match(note.low, end)
        or _RATE.match(note.low, end)
    ):
        return True
    if evidence.words == "mets":
        return bool(_EXERCISE.search(evidence.wording))
    if evidence.words in ("recurred", "relapsed") and (before := note.mentions_in(begin - _LONGEST_NAME, begin)):
        subject = before[-1]
        return bool(subject["code"].startswith(("symptom:", "disease:")) and begin - subject["end"] <= len(" has now "))
    return False
