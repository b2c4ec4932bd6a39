from __future__ import annotations

import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from ocpipe.cli._options import workers_option
from ocpipe.pipeline.errors import counted

if TYPE_CHECKING:
    from ocpipe.forgetting import Result


@click.command()
@click.argument("run_dir", type=click.Path(path_type=Path))
@click.option(
    "--patient",
    "patients",
    multiple=True,
    metavar="ID",
    help="Remove a patient, and keep their notes out of later runs into this folder. Repeat it for each.",
)
@click.option("--note", "notes", multiple=True, metavar="ID", help="Remove one note. A later run may bring it back.")
@click.option("--failure", "failures", multiple=True, metavar="NOTE_ID", help="Give up a failure of errors.jsonl.")
@click.option("--undo", is_flag=True, help="Let later runs take the notes of each --patient again.")
@workers_option
def command(
    run_dir: Path,
    patients: tuple[str, ...],
    notes: tuple[str, ...],
    failures: tuple[str, ...],
    undo: bool,
    workers: int,
) -> None:
    """Remove a patient from a run's output, summaries and ledger.

    RUN_DIR is the output folder of ocpipe process. No note is annotated again.

    Exit status: 0 all gone, 1 a file that is named must be dealt with by hand, 2 nothing was removed.
    """
    from ocpipe.forgetting import forget_everywhere
    from ocpipe.pipeline.run.forgetting import Selection, readmit

    if not (patients or notes or failures) or not all((*patients, *notes, *failures)):
        raise click.UsageError("Name what to forget: --patient ID, --note ID or --failure NOTE_ID.")
    if undo and (notes or failures):
        raise click.UsageError("--undo goes with --patient alone.")
    if undo:
        readmit(run_dir, set(patients))
        click.echo(f"Later runs will take the notes of {counted(len(set(patients)), 'patient')} again.")
        return
    result = forget_everywhere(run_dir, Selection(patients, notes, failures), workers)
    _report(result, run_dir, bool(patients))
    sys.exit(1 if result.remaining else 0)


def _report(result: Result, run_dir: Path, has_patients: bool) -> None:
    removal = result.removal
    click.echo(f"Removed {counted(removal.notes, 'note')} and {counted(removal.failures, 'failure')} from {run_dir}.")
    for folder in result.rewritten:
        click.echo(f"Wrote the summary in {folder} again.")
    for folder, cause in result.removed.items():
        click.echo(f"Removed the summary in {folder}, since it could not be written again: {cause}", err=True)
    if has_patients:
        click.echo("Later runs into this folder will leave their notes out, and count them.")
    for other in removal.look_alikes:
        click.echo(f"The patient '{other}' stays. If that is the same person, forget that id too.", err=True)
    for remaining in result.remaining:
        click.echo(f"Not removed: {remaining}", err=True)
