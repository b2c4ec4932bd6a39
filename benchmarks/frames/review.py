"""What a review gains: choosing sentences, and training on corrections.

python -m benchmarks.frames.review selection       Does `ocpipe select` pick what the model gets wrong?
python -m benchmarks.frames.review corrections     Do 50 corrected notes improve the model, and does it forget?
python -m benchmarks.frames.review abbreviation    Does it learn a word of the hospital's own?
"""

import json
import random
import re
import sys
import tempfile
from collections import Counter
from collections.abc import Iterable
from dataclasses import asdict, replace
from pathlib import Path
from typing import get_args

from benchmarks.frames import data
from benchmarks.measuring import OCPIPE, measure
from benchmarks.public_data import SHARED
from ocpipe import ReadOptions
from ocpipe.components.frames.passage import Passage
from ocpipe.review.descriptors import with_model
from ocpipe.review.evaluation import Evaluation
from ocpipe.review.gold import read_gold
from ocpipe.review.mistakes import list_mistakes
from ocpipe.review.pool import Sentence
from ocpipe.review.scores import Row, Score
from ocpipe.review.selection import Criterion, Selector

DEV = SHARED / "frames" / "dev.jsonl"
SELECTED = 100
CORRECTED = 50
SEEDS = (0, 1, 2)
ABBREVIATION = "XSN"


def evaluate(gold: Path, model: Path | None = None) -> Evaluation:
    labels = read_gold(gold, ReadOptions(), Counter())
    return Evaluation.of_model(labels, with_model("frames.yaml", model and str(model)), Counter())


def f1(scored: Score) -> str:
    return "{:.1f} ({:.1f}-{:.1f})".format(*scored.f1)


def selection() -> None:
    """It chooses among the dev passages, whose labels are known."""
    errors = {
        Sentence(trial.gold.note_id, None, None, None, trial.gold.begin, trial.gold.text): len(list_mistakes([trial]))
        for trial in evaluate(DEV).trials
    }
    picks = {"at random (the mean of all)": list(errors)}
    for by in get_args(Criterion):
        picks[f"--by {by}"] = [chosen.sentence for chosen in Selector().select(list(errors), SELECTED, by, [])]
    print(f"| {SELECTED} of {len(errors)} passages | with an error | errors in 1,000 words |\n|---|---|---|")
    for name, sentences in picks.items():
        counts = [errors[sentence] for sentence in sentences]
        words = sum(len(sentence.text.split()) for sentence in sentences)
        print(f"| {name} | {sum(map(bool, counts)) / len(counts):.0%} | {1000 * sum(counts) / words:.0f} |")


def corrections() -> None:
    """The notes are TCGA reports in running prose, model-labelled in whole, of which the shipped model knew none."""
    for seed in SEEDS:
        notes = random.Random(seed).sample(data.corrected_notes(), len(data.corrected_notes()))
        before_and_after(notes[:CORRECTED], notes[CORRECTED:], seed)


def abbreviation() -> None:
    """A made-up word stands for "excision" and "resection" in 5 of 60 corrected passages, and in those of others."""
    clinical = [abbreviated(p) for p in data.passages("train") if p.frames and not data.is_pathology(p.note_id)]
    for seed in SEEDS:
        drawn = random.Random(seed).sample(clinical, len(clinical))
        with_it = [passage for passage in drawn if ABBREVIATION in passage.text]
        corrected = with_it[:5] + [passage for passage in drawn if ABBREVIATION not in passage.text][:55]
        patients = {passage.patient for passage in corrected}
        before_and_after(corrected, [passage for passage in with_it if passage.patient not in patients], seed)


def abbreviated(passage: Passage) -> Passage:
    """Spaces keep the offsets, and the trigger ends with the shorter word."""
    text, frames = passage.text, []
    for frame in passage.frames:
        begin, end = frame.begin - passage.begin, frame.end - passage.begin
        if re.fullmatch("(?i)excision|resection", text[begin:end]):
            text = text[:begin] + ABBREVIATION.ljust(end - begin) + text[end:]
            frame = replace(frame, end=frame.begin + len(ABBREVIATION))
        frames.append(frame)
    return replace(passage, text=text, frames=tuple(frames))


def before_and_after(corrected: list[Passage], others: list[Passage], seed: int) -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write(corrected, folder / "corrected.jsonl")
        write(others, folder / "others.jsonl")
        cost = measure([*OCPIPE, "train", "frames", "corrected.jsonl", "--output", "model", "--seed", seed], folder)
        print(f"Seed {seed}: training took {cost.cpu_seconds:.0f} CPU seconds and {cost.megabytes:.0f} MB")
        for title, gold in {f"{len(others)} others": folder / "others.jsonl", "dev": DEV}.items():
            before, after = (evaluate(gold, model).end_to_end.exact for model in (None, folder / "model"))
            for of in ("triggers", "elements"):
                print(f"  {title}, {of}: {before[Row(of)].f1.value:.1f} → {f1(after[Row(of)])}", flush=True)


def write(passages: Iterable[Passage], path: Path) -> None:
    path.write_text("".join(json.dumps(asdict(passage)) + "\n" for passage in passages), encoding="utf-8")


if __name__ == "__main__":
    {"selection": selection, "corrections": corrections, "abbreviation": abbreviation}[sys.argv[1]]()
