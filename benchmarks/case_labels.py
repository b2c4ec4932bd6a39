"""The case reports, each with the flags of its model-labelled abstract, for the classifier benchmarks."""

import json
from collections.abc import Iterator

from benchmarks.public_data import SHARED

# Why a course of drugs ended: progression, toxicity or a molecular result.
CHANGES = ("prog", "tox", "gene")


def case_reports() -> Iterator[dict[str, str]]:
    """Yields the training cases, and all the dev notes as the test set, since the summary is scored on all of them."""
    for name, split in (("train", "train"), ("dev", "test")):
        with (SHARED / "course" / f"{name}.jsonl").open(encoding="utf-8") as file:
            for note in map(json.loads, file):
                if split == "test" or note["source"] == "cases":
                    changed = any(therapy.get("end") in CHANGES for therapy in note["abstract"]["therapies"])
                    yield {
                        "note_id": note["note_id"],
                        "patient_id": note["note_id"],
                        "split": split,
                        "treatment_change": str(int(changed)),
                        "recurrence": str(int(bool(note["abstract"]["recurrence"]))),
                        "text": note["text"],
                    }
