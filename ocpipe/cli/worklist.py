from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from ocpipe.cli._tables import check_may_replace, table_option
from ocpipe.pipeline.errors import counted, suggest

if TYPE_CHECKING:
    from ocpipe.validation.worklist import Worklist

_USUAL_STRATA = ("recurrence",)


@click.command()
@click.argument("summary", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--size", "-n", type=click.IntRange(min=1), default=50, help="How many patients to list.")
@click.option(
    "--random/--least-sure",
    "is_random",
    default=True,
    help="A stratified random sample, to validate the cohort; or the unreviewed patients likeliest to need correcting.",
)
@click.option(
    "--by",
    multiple=True,
    metavar="COLUMN",
    help="A column whose values are the strata, or whose confidence counts. Repeat it for each; `none` gives a simple "
    "random sample.  [default: recurrence, or with --least-sure all]",
)
@click.option("--seed", type=int, default=1, help="The same seed draws the same patients.")
@table_option(default="worklist.csv", help="The CSV file to write.")
def command(summary: Path, size: int, is_random: bool, by: tuple[str, ...], seed: int, output: Path) -> None:
    """Choose the patients to review.

    SUMMARY is a folder that ocpipe summarize wrote. It remembers the draw, for ocpipe evaluate patients.
    """
    from ocpipe.patients.stored import machine_values, own_columns
    from ocpipe.pipeline.formats.tables.safe_csv import write_csv
    from ocpipe.validation import worklist

    check_may_replace(output, worklist.COLUMNS)
    machine = machine_values(summary)
    columns = [_column(name, own_columns(summary)) for name in by if name.lower() != "none"]
    if is_random:
        doubts = {}
        drawn = worklist.random_sample(machine, size, columns if by else _USUAL_STRATA, seed)
    else:
        doubts = worklist.doubts_in(summary, columns)
        drawn = worklist.least_sure(doubts, size, seed)
    write_csv(output, worklist.COLUMNS, drawn.rows(doubts))
    worklist.remember_worklist(summary, drawn)
    _report(drawn, output)


def _column(name: str, own: Sequence[str]) -> str:
    from ocpipe.patients.verdicts.columns import PATIENT_COLUMNS, TUMOUR_COLUMNS, column_named

    known = ("tumors", *PATIENT_COLUMNS, *TUMOUR_COLUMNS, *own)
    if (column := column_named(name) or name) not in known:
        raise click.BadParameter(f"there is no column '{name}'. {suggest(name, known)}", param_hint="--by")
    return column


def _report(drawn: Worklist, output: Path) -> None:
    patients = counted(len(drawn.patients), "patient")
    if not drawn.sizes:
        click.echo(f"The least sure {patients} that nobody has reviewed: {output}")
        click.echo("Reviewing them mends the most errors. Only a random sample can validate the cohort.")
        return
    click.echo(f"A random sample of {patients}: {output}")
    counts = Counter(drawn.patients.values())
    for stratum, whole in drawn.sizes.items():
        click.echo(f"  {stratum}: {counts[stratum]:,} of {whole:,}")
