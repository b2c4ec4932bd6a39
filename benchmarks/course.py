"""Scores the summary against the abstracts of ../shared/course, by that folder's score.py.

    python -m benchmarks.course [dev] [charts] [train-charts] [--workers N] [--keep FOLDER]

It runs `ocpipe process` and `ocpipe summarize` by their defaults, with the crosswalks of ../shared/terminology. It
also prints the share of each flag's errors that lie in its least sure fifth. The default sets, dev and charts, are for
measuring only.
"""

import argparse
import csv
import json
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.measuring import OCPIPE, measure
from benchmarks.patient_scores import print_scores
from benchmarks.public_data import SHARED

COURSE = SHARED / "course"
CHANGES = {"prog": "progression", "tox": "toxicity", "gene": "molecular"}


def read_labels(name: str) -> list[dict]:
    with (COURSE / f"{name}.jsonl").open(encoding="utf-8") as file:
        return list(map(json.loads, file))


def patient_id(labelled: dict) -> str:
    return labelled.get("patient_id") or labelled["note_id"]


def notes_of(labelled: dict) -> Iterator[dict]:
    """The notes of a chart, or the one of a narrative."""
    own = patient_id(labelled)
    for number, note in enumerate(labelled.get("notes", [labelled]), 1):
        note_id = labelled.get("note_id", f"{own}-{number}")
        yield {"note_id": note_id, "patient_id": own, **{key: note.get(key) for key in ("date", "note_type", "text")}}


def flags_of(abstract: dict) -> dict[str, bool]:
    return {
        "recurrence": bool(abstract["recurrence"]),
        "distant_metastasis": bool(abstract["metastasis"]),
        "progression": bool(abstract["progression"]),
        "treatment_change": any(therapy.get("end") in CHANGES for therapy in abstract["therapies"]),
    }


def gold_row(labelled: dict) -> dict:
    abstract = labelled["abstract"]
    date = (abstract["recurrence"] or {}).get("date")
    return {"patient_id": patient_id(labelled), **flags_of(abstract), "recurrence_date": date}


def calibration(answers: list[tuple[float, bool]]) -> str:
    """Takes each answer's confidence, and whether it is wrong."""
    least_sure = sorted(answers, key=lambda answer: answer[0])[: round(len(answers) / 5)]
    errors, expected = sum(wrong for _, wrong in answers), sum(1 - confidence for confidence, _ in answers)
    caught = sum(wrong for _, wrong in least_sure)
    return f"{errors} errors, {expected:.1f} expected; {caught} ({caught / max(errors, 1):.0%}) in the least sure fifth"


def print_calibration(labels: list[dict], patients: dict[str, dict]) -> None:
    by_flag: dict[str, list[tuple[float, bool]]] = {}
    for labelled in labels:
        row = patients[patient_id(labelled)]
        for flag, right in flags_of(labelled["abstract"]).items():
            if row.get(f"{flag}_confidence"):
                answer = float(row[f"{flag}_confidence"]), (str(row[flag]) == "1") != right
                by_flag.setdefault(flag, []).append(answer)
    for flag, answers in by_flag.items():
        print(f"{flag}: {calibration(answers)}")
    print(f"All flags: {calibration([answer for answers in by_flag.values() for answer in answers])}")


def score(name: str, folder: Path, workers: int) -> None:
    labels = read_labels(name)
    lines = (json.dumps(note) + "\n" for labelled in labels for note in notes_of(labelled))
    (folder / f"{name}.jsonl").write_text("".join(lines), encoding="utf-8")
    crosswalks = [f"--crosswalk={path}" for path in (SHARED / "terminology" / "ncit-icdo").glob("*.[ct]sv")]
    process = ["process", f"{name}.jsonl", "--output", name, "--to", "jsonl", "--overwrite"]
    for command in (process, ["summarize", name, *crosswalks]):
        measure([*OCPIPE, *command, "--workers", workers], folder)
    print(f"\n{name}\n{measure([sys.executable, COURSE / 'score.py', COURSE / f'{name}.jsonl', name], folder).printed}")
    with (folder / name / "patients.csv").open(encoding="utf-8", newline="") as file:
        print_calibration(labels, {row["patient_id"]: row for row in csv.DictReader(file)})
    print_scores(folder / name, list(map(gold_row, labels)), ("sensitivity", "specificity", "ppv", "date_error_days"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("sets", nargs="*", default=["dev", "charts"])
    parser.add_argument("--workers", type=int, default=1)
    parser.add_argument("--keep", type=Path, help="a folder for the runs, which are otherwise removed")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = arguments.keep or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        for name in arguments.sets:
            score(name, folder, arguments.workers)


if __name__ == "__main__":
    main()
