"""Trains and scores frame models through the command line, as a user would."""

import csv
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

SHARED = Path(__file__).resolve().parents[3] / "shared"

Scores = dict[tuple[str, ...], dict[str, str]]


def ocpipe(*arguments: object, quiet: bool = False) -> float:
    """Gives the CPU seconds that the command took."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime
    command = [sys.executable, "-m", "ocpipe", *map(str, arguments)]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL if quiet else None)
    return resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime - before


def evaluate(gold: Path, model: Path | None = None) -> Scores:
    """The rows of --scores, by setting, match, triggers or elements, frame and role."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "scores.csv"
        ocpipe("evaluate", "frames", gold, "--scores", path, *(["--model", model] if model else []), quiet=True)
        with path.open(encoding="utf-8", newline="") as file:
            return {tuple(row.values())[:5]: row for row in csv.DictReader(file)}


def f1(
    scores: Scores, of: str, setting: str = "End to end", match: str = "exact", frame: str = "", role: str = ""
) -> str:
    row = scores[setting, match, of, frame, role]
    return "{:.1f} ({:.1f}-{:.1f})".format(*(float(row[column]) for column in ("f1", "f1_low", "f1_high")))
