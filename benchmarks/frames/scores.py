"""Accuracy, calibration and speed of a frame model, from whole raw dev notes.

python -m benchmarks.frames.scores [MODEL]     the shipped model, unless a folder is given
python -m benchmarks.frames.scores keywords    the paper's baseline
python -m benchmarks.frames.scores speed [MODEL]...
"""

import gc
import random
import runpy
import sys
import time
from bisect import bisect
from collections import defaultdict
from typing import Any

from benchmarks.frames import data
from benchmarks.public_data import SHARED
from ocpipe.components.frames import FrameElements, LexicalUnitKeywords, LexicalUnits
from ocpipe.components.frames.description import SHIPPED
from ocpipe.components.sectionizer import Sectionizer
from ocpipe.components.sentences import Sentences
from ocpipe.pipeline.annotator import Annotator
from ocpipe.pipeline.document import Document
from ocpipe.pipeline.pipeline import batched
from ocpipe.pipeline.record import to_record
from ocpipe.pipeline.schema_files import load_schema

_CONFIDENCE_BINS = (0.7, 0.9, 0.99)
_TIMED_NOTES = 192


def prepared(*annotators: Annotator) -> tuple[Annotator, ...]:
    for annotator in annotators:
        annotator.prepare()
    return annotators


def annotate(annotators: tuple[Annotator, ...], documents: list[Document]) -> float:
    """Gives the words for each CPU second."""
    start = time.process_time()
    for batch in batched(documents):
        for annotator in annotators:
            annotator.process(batch)
    return sum(len(document.text.split()) for document in documents) / (time.process_time() - start)


def print_scores(title: str, gold: list[dict[str, Any]], records: list[dict[str, Any]], rows: int = 99) -> None:
    score = runpy.run_path(str(SHARED / "frames/score.py"))["score"]
    print(f"\n{title:40}{'P':>7}{'R':>7}{'F1':>7}{'gold':>7}")
    for name, (precision, recall, f1, count) in list(score(gold, records).items())[:rows]:
        print(f"{name:40}{precision:7.1f}{recall:7.1f}{f1:7.1f}{count:7}")


def print_calibration(gold: list[dict[str, Any]], records: list[dict[str, Any]]) -> None:
    found = {record["note_id"]: record["frames"] for record in records}
    bins = defaultdict(list)
    for passage in gold:
        right = {(frame["frame"], frame["begin"], frame["end"]) for frame in passage["frames"]}
        for frame in found[passage["note_id"]]:
            if passage["begin"] <= frame["begin"] < passage["end"]:
                case = (frame["confidence"], (frame["frame"], frame["begin"], frame["end"]) in right)
                bins[bisect(_CONFIDENCE_BINS, frame["confidence"])].append(case)
    print("\nframes, mean confidence, share right")
    for _, cases in sorted(bins.items()):
        print(len(cases), *(f"{sum(column) / len(cases):.3f}" for column in zip(*cases, strict=True)))


def accuracy(model: str = SHIPPED) -> None:
    gold = data.read_rows(data.CORPORA / "frames/dev.jsonl")
    notes = data.notes_of("dev")
    documents = [Document(notes[name].text, name) for name in dict.fromkeys(row["note_id"] for row in gold)]
    taggers = (
        [LexicalUnitKeywords()] if model == "keywords" else [LexicalUnits(model=model), FrameElements(model=model)]
    )
    annotate(prepared(Sectionizer(), Sentences(), *taggers), documents)
    records = list(map(to_record, documents))
    print_scores("All", gold, records)
    for source in sorted({row["source"] for row in gold}):
        print_scores(source, [row for row in gold if row["source"] == source], records, rows=2)
    if model != "keywords":
        print_calibration(gold, records)

    units = {unit for units in load_schema("paper").lexical_units.values() for unit in units}
    for item in (*gold, *records):
        text = notes[item["note_id"]].text
        item["frames"] = [frame for frame in item["frames"] if text[frame["begin"] : frame["end"]].lower() in units]
    print_scores("The paper's 22 lexical units", gold, records, rows=5)


def speed(*models: str) -> None:
    """Both taggers and tokenization, after a first batch has warmed them up; sentences are split beforehand."""
    notes = list(data.notes_of("dev").values())
    random.Random(0).shuffle(notes)
    splitters = prepared(Sectionizer(), Sentences())
    for model in models or [SHIPPED]:
        taggers = prepared(LexicalUnits(model=model), FrameElements(model=model))
        gc.freeze()  # as a worker does
        samples = {"warm-up": notes[:64], "mixed": notes[64 : 64 + _TIMED_NOTES]}
        samples["MTSamples"] = [note for note in notes[64 + _TIMED_NOTES :] if note.source == "mtsamples"][:64]
        for name, sample in samples.items():
            documents = [Document(note.text) for note in sample]
            annotate(splitters, documents)
            print(f"{model}, {name}: {annotate(taggers, documents):,.0f} words a CPU-second", flush=True)


if __name__ == "__main__":
    speed(*sys.argv[2:]) if sys.argv[1:2] == ["speed"] else accuracy(*sys.argv[1:])
