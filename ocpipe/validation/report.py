"""Writes a validation's folder: one page, the scores and the errors. None of them holds note text."""

import os
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote, urlencode

from ocpipe.patients.folder import PAGES
from ocpipe.patients.stored import tumour_numbers
from ocpipe.patients.verdicts.columns import FLAGS
from ocpipe.pipeline.folders import make_private_folder
from ocpipe.pipeline.formats.pages.page import render
from ocpipe.pipeline.formats.tables.safe_csv import write_csv
from ocpipe.validation import wording
from ocpipe.validation.evaluation import Evaluation
from ocpipe.validation.folder import ERRORS, PAGE, SCORES
from ocpipe.validation.scores import SCORE_COLUMNS

_ERRORS_SHOWN = 100  # of each column


class _Error(NamedTuple):
    """A row of errors.csv. `tumor` is the tumour's number in the summary's tables."""

    patient_id: str
    tumor: int | None
    tumor_name: str
    column: str
    machine: str
    reference: str
    days_off: int | None

    @property
    def fragment(self) -> str:
        """Leads the summary's front page to this cell."""
        place = {"patient": self.patient_id, "cell": "site" if self.column == "tumor" else self.column}
        if self.tumor_name:
            place = place | {"tumor": str(self.tumor)} if self.tumor else {"patient": self.patient_id}
        return urlencode(place, quote_via=quote)


def write_report(evaluation: Evaluation, summary: Path, folder: Path) -> None:
    numbers = tumour_numbers(summary, {each.patient_id for each in evaluation.errors})
    errors = [
        _Error(each.patient_id, numbers.get(each[:2]), each.tumour, each.column, each.machine, each.gold, each.days)
        for each in evaluation.errors
    ]
    by_column = defaultdict(list)
    for error in errors:
        by_column[error.column].append(error)
    front = summary / PAGES / "index.html"
    page = render(
        __package__,
        "report.html",
        evaluation=evaluation,
        wording=wording,
        errors=by_column,
        errors_shown=_ERRORS_SHOWN,
        cohort=list(_cohort(evaluation)),
        strata=list(_strata(evaluation)),
        front=quote(Path(os.path.relpath(front.resolve(), folder.resolve())).as_posix()) if front.is_file() else None,
    )
    make_private_folder(folder)
    (folder / PAGE).write_text(page, encoding="utf-8")
    write_csv(folder / SCORES, (*SCORE_COLUMNS, "design"), _score_rows(evaluation))
    write_csv(folder / ERRORS, _Error._fields, errors)


def _score_rows(evaluation: Evaluation) -> Iterator[tuple[object, ...]]:
    method = evaluation.design.method
    for column in evaluation.scores:
        design = "judged in some patients only" if evaluation.is_partial(column) else method.value
        yield from ((*row, design) for row in column.rows(method.has_intervals))


def _cohort(evaluation: Evaluation) -> Iterator[tuple[str, int, int]]:
    """Counts by the machine's values, in the cohort and among the patients who were scored."""
    counts: tuple[Counter[str], Counter[str]] = Counter(), Counter()
    for patient_id, (patient, tumours, _) in evaluation.machine.items():
        own = {
            "Patients": 1,
            "Notes": int(patient.get("notes", 0)),
            "Tumours": len(tumours),
            "Patients without a tumour": int(not tumours),
            **{f"Flagged: {flag.replace('_', ' ')}": int(patient.get(flag) == "1") for flag in FLAGS},
            "Patients with notes missing": int(patient.get("notes_missing", "0") != "0"),
            "Patients who could not be summarized": int("error" in patient),
        }
        for each in counts if patient_id in evaluation.design.strata else counts[:1]:
            each.update(own)
    return ((what, count, counts[1][what]) for what, count in counts[0].items() if count)


def _strata(evaluation: Evaluation) -> Iterator[tuple[str, int, int, int, float]]:
    design = evaluation.design
    if design.sample:
        drawn, scored = Counter(design.sample.patients.values()), Counter(design.strata.values())
        yield from ((name, size, drawn[name], scored[name], size / scored[name]) for name, size in design.sizes.items())
