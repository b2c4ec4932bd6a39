"""Scores a summary's folder against verdicts or a table."""

from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from ocpipe.patients.snapshot import Snapshot
from ocpipe.patients.stored import machine_values, own_columns
from ocpipe.patients.verdicts import memory
from ocpipe.patients.verdicts.reading import VERDICT_COLUMNS
from ocpipe.patients.verdicts.verdict import TUMOUR
from ocpipe.pipeline.errors import OcpipeError
from ocpipe.pipeline.formats.tables.columns import MissingColumnError
from ocpipe.pipeline.formats.tables.rows import read_rows
from ocpipe.pipeline.run.forgotten import loose_id
from ocpipe.validation.comparison import Comparison, compare
from ocpipe.validation.design import Design, design_of
from ocpipe.validation.gold import Gold, gold_of_verdicts
from ocpipe.validation.gold_table import read_gold_table
from ocpipe.validation.scores import ColumnScore, score
from ocpipe.validation.worklist import Worklist, read_worklist, remembered_worklists

# People who check only some patients' cell tend to note the errors, and not the right answers.
_JUDGED_IN_MOST = 0.8


@dataclass(frozen=True)
class Options:
    """The options of `ocpipe evaluate patients`."""

    columns: Mapping[str, str] = field(default_factory=dict)
    date_order: str | None = None
    days: int = 30
    first_tumour: bool = False
    not_random: bool = False
    worklists: Sequence[Path] = ()


@dataclass(frozen=True)
class Evaluation:
    """`machine` has the whole cohort. `reviewers` counts them, and is None where the reference is a table."""

    machine: Mapping[str, Snapshot]
    design: Design
    scores: Sequence[ColumnScore]
    errors: Sequence[Comparison]
    reviewers: int | None
    notices: Sequence[str]
    options: Options

    def is_partial(self, column: ColumnScore) -> bool:
        """Whether reviewers judged the column in too few of the patients for its score to stand for them."""
        if self.reviewers is None:
            return False
        due = [name for name in self.design.strata if column.is_of_patient or self.machine[name].tumours]
        return column.patients < _JUDGED_IN_MOST * len(due)


def evaluate(summary: Path, gold_files: Sequence[Path], options: Options) -> Evaluation:
    """Without `gold_files`, the reference is the verdicts that the summary remembers."""
    machine = machine_values(summary)
    gold = _read_gold(summary, gold_files, machine, options)
    judged = gold.patients.keys() & machine.keys()
    strangers = _strangers(gold, machine)
    if not judged:
        raise OcpipeError(" ".join((f"The reference has no value for any patient of {summary}.", *strangers)))
    _check_codes(gold, machine)
    design = design_of(
        judged, len(machine), _worklists(summary, gold_files, options), gold.reviewers is not None, options.not_random
    )
    comparisons: list[Comparison] = []
    for name in design.strata:
        own = gold.patients[name].machine or machine[name]
        own = own._replace(tumours=own.tumours[:1]) if options.first_tumour else own
        comparisons += compare(name, gold.patients[name], own, options.days)
    if options.first_tumour:  # one row for each patient tells nothing of false tumours
        comparisons = [each for each in comparisons if each.column != TUMOUR]
    counts = sum((gold.patients[name].notices for name in design.strata), Counter[str]())
    counts["Patients who could not be summarized, and whose cells count as empty"] = sum(
        "error" in machine[name].patient for name in design.strata
    )
    notices = [
        *design.notices,
        *gold.notices,
        *(f"{what}: {count:,}." for what, count in (+counts).items()),
        *strangers,
    ]
    reviewers = None if gold.reviewers is None else len(gold.reviewers)
    errors = [each for each in comparisons if not each.agrees]
    return Evaluation(machine, design, score(comparisons, design), errors, reviewers, notices, options)


def _read_gold(summary: Path, files: Sequence[Path], machine: Mapping[str, Snapshot], options: Options) -> Gold:
    tables = [path for path in files if not _is_verdict_file(path)]
    if tables and len(files) > 1:
        raise OcpipeError(f"{tables[0]} is no verdict file. Give either one table, or only verdict files.")
    if tables:
        return read_gold_table(tables[0], options.columns, own_columns(summary), options.date_order)
    given = memory.merged([], memory.read_files(files, [summary], options.date_order))
    if not (verdicts := given if files else memory.remembered(summary)):
        raise OcpipeError("There is no verdict to score against. Give --gold a verdict file or a registry's table.")
    return gold_of_verdicts(memory.by_patient(verdicts), machine)


def _worklists(summary: Path, gold_files: Sequence[Path], options: Options) -> list[Worklist]:
    """An abstractor may have typed the reference into the worklist itself."""
    worklists = [*remembered_worklists(summary), *map(read_worklist, options.worklists)]
    for path in gold_files:
        with suppress(MissingColumnError):
            worklists.append(read_worklist(path))
    return worklists


def _is_verdict_file(path: Path) -> bool:
    try:
        next(read_rows(path, VERDICT_COLUMNS), None)
    except MissingColumnError:
        return False
    return True


def _strangers(gold: Gold, machine: Mapping[str, Snapshot]) -> list[str]:
    """A registry's patient whose notes were never read is a miss that no score shows, so they are counted."""
    if not (strangers := gold.patients.keys() - machine.keys()):
        return []
    notices = [f"Patients of the reference who are not in the summary, and were not scored: {len(strangers):,}."]
    if alike := len(set(map(loose_id, strangers)) & set(map(loose_id, machine))):
        notices.append(f"Of their ids, {alike:,} differ from the summary's only in leading zeros or in case.")
    return notices


def _check_codes(gold: Gold, machine: Mapping[str, Snapshot]) -> None:
    for column in ("icdo_topography", "icdo_morphology"):
        is_given = any(tumour.cells.get(column) for patient in gold.patients.values() for tumour in patient.tumours)
        if is_given and not any(column in tumour for snapshot in machine.values() for tumour in snapshot.tumours):
            raise OcpipeError(
                f"The reference has ICD-O codes, and the summary has no {column}. Give summarize a --crosswalk."
            )
