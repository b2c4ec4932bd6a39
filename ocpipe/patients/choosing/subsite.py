"""Chooses the part of its organ in which a tumour lies, where the notes state one."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from ocpipe.patients.chart import ChartNote, Evidence
from ocpipe.patients.model import Tumour
from ocpipe.patients.reading import Diagnosis
from ocpipe.pipeline.lexicon import Meanings, Organ, Site
from ocpipe.pipeline.lexicon.meanings import BUILT_IN
from ocpipe.pipeline.spans import Span
from ocpipe.typesystem import own

_TUMOUR_FRAMES = ("CANCER_DIAGNOSIS", "TUMOR_DESCRIPTION")
# A subsite that is said of the tumour outweighs a few that its report only names.
_SAID_OF_IT, _IN_PASSING = 4, 1
_LEAD = 1.5  # how far the best subsite must outweigh the next


def choose_subsite(tumour: Tumour, organ: Organ) -> tuple[Site, list[Evidence]] | None:
    """The subsite with clearly the most support, or else the smallest site around the best two."""
    weights: Counter[Site] = Counter()
    evidence: defaultdict[Site, list[Evidence]] = defaultdict(list)
    whole, side = organ.site, tumour.value("laterality")
    for site, words, weight in sorted(_named(tumour, organ), key=lambda each: -each[2]):
        if site.code != whole.code and {site.side, side} != {"left", "right"}:
            same = next((known for known in weights if known.code == site.code), site)
            weights[same] += weight
            evidence[same].append(words)
    if not weights:
        return None
    (best, weight), *others = weights.most_common()
    # "Corpus" and "endometrium" are no rivals: the smaller site is the answer.
    rivals = [(site, count) for site, count in others if site.concept not in best.within]
    if rivals and best.concept in rivals[0][0].within:
        (best, weight), rivals = (rivals[0][0], weight + rivals[0][1]), rivals[1:]
    if not rivals or weight >= _LEAD * rivals[0][1]:
        return best, evidence[best]
    around = BUILT_IN.of_code(next((code for code in best.within if code in rivals[0][0].within), None)).site
    return (around, evidence[best] + evidence[rivals[0][0]]) if around and around.code != whole.code else None


def _named(tumour: Tumour, organ: Organ) -> Iterator[tuple[Site, Evidence, int]]:
    by_note: defaultdict[ChartNote, list[Diagnosis]] = defaultdict(list)
    for diagnosis in tumour.diagnoses:
        if not diagnosis.is_secondary:
            by_note[diagnosis.evidence.note].append(diagnosis)
    for note, diagnoses in by_note.items():
        is_report = note.record.get("note_kind") == own.PATHOLOGY
        meanings, places = Meanings.of_record(note.record), None
        for mention in note.findings("mentions"):
            meaning = meanings.of_mention(mention)
            is_general = meaning.concept in organ.subsites
            site = BUILT_IN.of_code(organ.subsites[meaning.concept]).site if is_general else meaning.site
            if site and site.organ == organ and len(site.within) > 1 and not mention["negated"]:
                places = places if places is not None else _places(note, diagnoses, is_report)
                if any(begin < mention["end"] and mention["begin"] < end for begin, end in places):
                    yield site, note.evidence(mention), _SAID_OF_IT
                elif is_report and not is_general:
                    yield site, note.evidence(mention), _IN_PASSING


def _places(note: ChartNote, diagnoses: list[Diagnosis], is_report: bool) -> list[Span]:
    """The words that say where the tumour is: its diagnoses, their specimens' headings, and their frames' places."""
    said = [(each.begin, each.end) for d in diagnoses for each in (d.evidence, d.site_evidence) if each]
    starts = [diagnosis.evidence.begin for diagnosis in diagnoses]
    parts = [part for part in note.findings("parts") if any(part["begin"] <= start < part["end"] for start in starts)]
    frames = [
        frame
        for frame in note.findings("frames")
        if frame["frame"] in _TUMOUR_FRAMES and not frame["negated"]
        if is_report or any(begin < frame["end"] and frame["begin"] < end for begin, end in said)
    ]
    located = [(e["begin"], e["end"]) for frame in frames for e in frame["elements"] if e["role"] == "LOCATION"]
    return [*said, *((part["begin"], part["heading_end"]) for part in parts), *located]
