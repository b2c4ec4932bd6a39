"""Do 50 corrected notes improve the shipped frame model, and does it forget the rest?

    python -m benchmarks.corrected_notes [SEED...]

The notes are TCGA reports in running prose, from source sites AA, AG and A8, model-labelled in whole. The shipped
model had labels from none of them. Each seed draws 50 to train on, and scores the others and the general dev set.
"""

import csv
import json
import random
import sys
import tempfile
from pathlib import Path
from typing import Any

from benchmarks.frames.frame_commands import SHARED, evaluate, f1, ocpipe

LABELS = Path(__file__).resolve().parents[2] / "corpora" / "corrected" / "prose_reports.jsonl"
DEV = SHARED / "frames" / "dev.jsonl"
CORRECTED = 50


def labelled_notes() -> list[dict[str, Any]]:
    notes = {note["note_id"]: note for note in map(json.loads, LABELS.read_text(encoding="utf-8").splitlines())}
    csv.field_size_limit(1 << 30)
    for name in ("reports.csv", "reports_lines.csv"):
        with (SHARED / "corpora" / "tcga" / name).open(encoding="utf-8", newline="") as file:
            for row in csv.DictReader(file):
                if row["note_id"] in notes:
                    notes[row["note_id"]] |= {"patient_id": row["patient_id"], "text": row["text"]}
    return list(notes.values())


def write(notes: list[dict[str, Any]], path: Path) -> Path:
    path.write_text("".join(json.dumps(note) + "\n" for note in notes), encoding="utf-8")
    return path


def main(seeds: list[int]) -> None:
    notes, dev_before = labelled_notes(), evaluate(DEV)
    print("| seed | model | other notes: triggers | elements | dev: triggers | elements | training, CPU s |")
    print("|---|---|---|---|---|---|---|")
    for seed in seeds:
        drawn = random.Random(seed).sample(notes, len(notes))
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            corrected = write(drawn[:CORRECTED], folder / "corrected.jsonl")
            others, model = write(drawn[CORRECTED:], folder / "others.jsonl"), folder / "model"
            seconds = ocpipe("train", "frames", corrected, "--output", model, "--seed", seed, quiet=True)
            for label, results, cost in (
                ("shipped", (evaluate(others), dev_before), ""),
                ("after 50 notes", (evaluate(others, model), evaluate(DEV, model)), f"{seconds:.0f}"),
            ):
                cells = [f1(scores, of) for scores in results for of in ("triggers", "elements")]
                print("|", " | ".join([str(seed), label, *cells, cost]), "|", flush=True)


if __name__ == "__main__":
    main([int(seed) for seed in sys.argv[1:]] or [0, 1, 2])
