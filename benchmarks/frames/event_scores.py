"""Accuracy and calibration of the events in frames.yaml, from whole raw dev notes.

python -m benchmarks.frames.event_scores [MODEL]     the shipped model, unless a folder is given
"""

import runpy
import sys
from bisect import bisect
from collections import Counter, defaultdict
from typing import Any

from benchmarks.frames import data
from benchmarks.public_data import SHARED
from ocpipe.components.frames.passage import Passage
from ocpipe.pipeline.document import Document
from ocpipe.pipeline.pipeline import Pipeline
from ocpipe.pipeline.record import to_record
from ocpipe.review.descriptors import up_to, with_model
from ocpipe.typesystem import own

_CONFIDENCE_BINS = (0.5, 0.7, 0.9, 0.97)
_TOTALS = ("events", "events with modality", "elements")


def tagged(pipeline: Pipeline, notes: list[Passage]) -> list[dict[str, Any]]:
    return list(map(to_record, pipeline.pipe(Document(note.text, note.note_id) for note in notes)))


def scores(gold: list[dict[str, Any]], records: list[dict[str, Any]]) -> dict[str, tuple[float, float, float, int]]:
    return runpy.run_path(str(SHARED / "course/score.py"))["score_events"](gold, records)


def print_scores(title: str, rows: dict[str, tuple[float, float, float, int]]) -> None:
    print(f"\n{title:44}{'P':>7}{'R':>7}{'F1':>7}{'gold':>7}")
    for name, (precision, recall, f1, count) in rows.items():
        print(f"{name:44}{precision:7.1f}{recall:7.1f}{f1:7.1f}{count:7}")


def print_calibration(gold: list[dict[str, Any]], records: list[dict[str, Any]]) -> None:
    bins = defaultdict(list)
    for note, record in zip(gold, records, strict=True):
        for said in record["events"]:
            right = any(
                (e["type"], e["modality"]) == (said["type"], said["modality"])
                and e["begin"] < said["end"]
                and said["begin"] < e["end"]
                for e in note["events"]
            )
            bins[bisect(_CONFIDENCE_BINS, said["confidence"])].append((said["confidence"], right))
    print(f"\nevents, mean confidence, share right; parted at {_CONFIDENCE_BINS}")
    for _, cases in sorted(bins.items()):
        print(len(cases), *(f"{sum(column) / len(cases):.3f}" for column in zip(*cases, strict=True)))


def print_false_events(pipeline: Pipeline) -> None:
    records = tagged(pipeline, data.notes_without_cancer("dev"))
    facts = [[event["type"] for event in record["events"] if event["modality"] == "fact"] for record in records]
    print(f"\n{len(records)} dev notes without a word for cancer: {sum(map(bool, facts))} get an event that is a fact.")
    print(dict(Counter(kind for own_facts in facts for kind in own_facts).most_common()))


def main(model: str | None = None) -> None:
    pipeline = Pipeline(up_to(with_model("frames.yaml", model), own.EVENT))
    gold = data.read_rows(data.CORPORA / "events/dev.jsonl")
    records = tagged(pipeline, data.event_notes("dev"))
    print_scores("All", scores(gold, records))
    for source in sorted({row["source"] for row in gold}):
        of_source = scores([row for row in gold if row["source"] == source], records)
        print_scores(source, {name: of_source[name] for name in _TOTALS})
    print_calibration(gold, records)
    print_false_events(pipeline)


if __name__ == "__main__":
    main(*sys.argv[1:])
