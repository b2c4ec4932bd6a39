"""Remembers where a run's summaries were written, so that a patient can be forgotten in each."""

import json
from contextlib import suppress
from pathlib import Path

from ocpipe.pipeline.batch import WHOLE_FORMATS
from ocpipe.pipeline.inputs import RUN_MARK

_SUMMARIES_FILE = f"{RUN_MARK}/summaries.jsonl"


def note_summary(run: Path, folder: Path) -> None:
    """Records that `folder` holds a summary of the run. A read-only run records nothing, and cannot forget either."""
    run = run.parent if run.name in WHOLE_FORMATS and not (run / RUN_MARK).exists() else run
    if folder.resolve() not in summary_folders(run):
        with suppress(OSError), (run / _SUMMARIES_FILE).open("a", encoding="utf-8") as file:
            print(json.dumps(str(folder.resolve())), file=file)


def summary_folders(run: Path) -> list[Path]:
    """Returns every folder that may hold a summary of the run, its own folder first."""
    path = run / _SUMMARIES_FILE
    lines = path.read_bytes().splitlines() if path.is_file() else []
    return [run.resolve(), *(Path(json.loads(line)) for line in lines if line.endswith(b'"'))]
