"""Weighs whether a size or a grade in a clinician's note is a primary tumour's at diagnosis.

Such notes also measure metastases, later scans and cysts, and grade side effects. The weights of the features are
learned by `python -m benchmarks.tumours.train`.
"""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cache
from math import log1p
from pathlib import Path

from ocpipe.components.diagnoses.findings import NODE, Findings
from ocpipe.pipeline.document import Annotation
from ocpipe.pipeline.lexicon import Organ
from ocpipe.pipeline.weights import Features, Weights
from ocpipe.typesystem import own
from ocpipe.typesystem.frame_kinds import FACT

WEIGHTS = Path(__file__).with_name("measure_weights.txt")
_KINDS = ("size_mm", "grade")
_WORD = re.compile(r"[a-z]{2,}")
_NEAR = 150


@cache
def weights() -> Weights:
    return Weights.read(WEIGHTS)


def weigh_measures(note: Findings) -> None:
    for value, features in measure_features(note):
        value.ofPrimary = max(0.001, round(weights().probability(features), 3))


def measure_features(note: Findings) -> Iterator[tuple[Annotation, Features]]:
    """Each size and grade outside a pathology report, with its features."""
    values = [] if note.is_pathology else [value for value in note.values if value.kind in _KINDS]
    if not values:
        return
    diagnoses = [each for each in note.document.select(own.DIAGNOSIS) if each.modality == FACT]
    organs = Counter(site.organ for each in diagnoses if (site := note.meanings.of_code(each.site).site))
    firsts = {event.frame: event.begin for event in reversed(note.events.all) if event.modality == FACT}
    seen: Counter[tuple[str, str]] = Counter()
    for value in values:
        place = _place(note, value, organs)
        names = [
            "bias",
            place,
            f"{place}, number {min(seen[value.kind, place], 2)}",
            f"section {note.section(value.begin)}",
            f"detail {value.details}",
            f"frame {value.frame.frame if value.frame else None}",
            *(f"after {kind}" for kind, begin in firsts.items() if begin < value.begin),
            *_of_diagnosis(note, value),
            *_of_sentence(note, value),
        ]
        features = {f"{value.kind} {name}": 1.0 for name in names}
        features[f"{value.kind} earlier ones"] = log1p(sum(n for (kind, _), n in seen.items() if kind == value.kind))
        seen[value.kind, place] += 1
        yield value, features


def _place(note: Findings, value: Annotation, organs: Counter[Organ]) -> str:
    """How the value's place stands to the organs of the note's diagnoses."""
    site = note.meanings.of_code(value.site).site
    if site is None or site.organ.name == NODE:
        return "in a node" if site else "unplaced"
    if not organs:
        return "placed, without a cancer"
    return "in its organ" if any(organ.region == site.organ.region for organ in organs) else "in another organ"


def _of_diagnosis(note: Findings, value: Annotation) -> Iterator[str]:
    diagnosis = value.diagnosis
    if diagnosis is None:
        yield "of no diagnosis"
        return
    begin, end = note.sentence(value.begin)
    if begin <= diagnosis.begin < end:
        is_adjacent = max(diagnosis.begin - value.end, value.begin - diagnosis.end) < 25
        yield from ("with a diagnosis", f"{diagnosis.status} diagnosis", f"adjacent {is_adjacent}")
    site = note.meanings.of_code(diagnosis.site).site
    histology = note.meanings.of_code(diagnosis.histology).histology
    yield from (f"of {site.organ.name if site else None}", f"of {histology.lineage if histology else None}")


def _of_sentence(note: Findings, value: Annotation) -> Iterator[str]:
    begin, end = note.sentence(value.begin)
    begin, end = max(begin, value.begin - _NEAR), min(end, value.end + _NEAR)
    before, after = _WORD.findall(note.low, begin, value.begin), _WORD.findall(note.low, value.end, end)
    yield from (f"with {event.modality} {event.frame}" for event in note.events.within(begin, end))
    yield from (f"with {other.kind}" for other in note.value_spans.within(begin, end) if other is not value)
    yield from (f"in {word}" for word in _WORD.findall(note.low, value.begin, value.end))
    yield from (f"near {word}" for word in (*before[-5:], *after[:4]))
    yield from (f"word {word}" for word in (*before, *after))
