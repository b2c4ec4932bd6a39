from __future__ import annotations

import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from ocpipe.cli._notices import show_notices
from ocpipe.cli._options import read_options, settings_option, workers_option
from ocpipe.pipeline.descriptor import load_descriptor
from ocpipe.pipeline.errors import counted
from ocpipe.pipeline.formats import format_names
from ocpipe.pipeline.formats.reader import ReadOptions
from ocpipe.pipeline.formats.writer import WriteOptions
from ocpipe.pipeline.inputs import is_database
from ocpipe.pipeline.pipeline import BATCH_SIZE, TIMEOUT_SECONDS

if TYPE_CHECKING:
    from ocpipe.pipeline.engines import Engine
    from ocpipe.pipeline.run.report import Report

_EXAMPLES = """\b
Examples:
  ocpipe process notes/ --to html --to csv
  ocpipe process notes.csv --column text=REPORT --column patient_id=MRN
  ocpipe process notes/ --set cui_mapper.lexicon=terms.csv,oncology
  ocpipe process notes/ --set lexical_units.model=our-model
"""


@click.command(epilog=_EXAMPLES)
@click.argument("inputs", nargs=-1, required=True, metavar="INPUT...")
@click.option(
    "--descriptor",
    "-d",
    default="frames.yaml",
    help="The pipeline: a YAML file, or a built-in one that `ocpipe components` lists.",
)
@click.option(
    "--output",
    "-o",
    type=click.Path(file_okay=False, path_type=Path),
    default="ocpipe-output",
    help="The folder for the results: one subfolder for each format.",
)
@click.option(
    "--to",
    "formats",
    type=click.Choice(format_names(), case_sensitive=False),
    multiple=True,
    default=["xmi"],
    help="An output format: html to read, csv to analyse, brat to correct. Repeat it for several.",
)
@settings_option
@click.option("--overwrite", is_flag=True, help="Remove what an earlier run wrote there, and start again.")
@click.option(
    "--replace",
    "may_replace",
    is_flag=True,
    help="Let a note replace an earlier run's note with its id, even if its patient or file is another.",
)
@click.option(
    "--crosswalk",
    "crosswalks",
    multiple=True,
    type=click.Path(exists=True, dir_okay=False, resolve_path=True, path_type=Path),
    help="A table that maps codes to OMOP's concepts, for --to omop. Repeat it for each.",
)
@read_options
@workers_option
@click.option("--batch-size", type=click.IntRange(min=1), default=BATCH_SIZE, help="Notes a worker takes at a time.")
@click.option(
    "--timeout",
    type=click.FloatRange(min=0.1),
    default=TIMEOUT_SECONDS,
    help="Seconds after which a note counts as hung. Long notes get more.",
)
@click.option(
    "--engine",
    type=click.Choice(["local", "dask"]),
    default="local",
    help="Work on this machine, or on the cluster of --scheduler.",
)
@click.option("--scheduler", metavar="ADDRESS", help="The Dask scheduler, such as tcp://HOST:8786.")
def command(
    inputs: tuple[str, ...],
    descriptor: str,
    output: Path,
    formats: tuple[str, ...],
    settings: tuple[str, ...],
    overwrite: bool,
    may_replace: bool,
    crosswalks: tuple[Path, ...],
    options: ReadOptions,
    workers: int,
    batch_size: int,
    timeout: float,
    engine: str,
    scheduler: str | None,
) -> None:
    """Annotate notes: files, folders, tables or a database URL.

    The same command again goes on with a stopped run, and later takes only new and changed notes.
    Exit status: 0 all done, 1 some notes failed, 2 nothing could start.
    """
    from tqdm import tqdm

    from ocpipe.patients.folder import remove_summary
    from ocpipe.pipeline.batch import Job
    from ocpipe.pipeline.crosswalk import read_crosswalks
    from ocpipe.pipeline.run.runner import RunStopped, run

    if (engine == "dask") != bool(scheduler):
        raise click.UsageError("--engine dask and --scheduler ADDRESS go together.")
    if options.query and not any(map(is_database, inputs)):
        raise click.UsageError("--query needs a database URL as INPUT, such as sqlite:///FILE.")
    _refuse_options_among(inputs)
    if crosswalks and "omop" not in formats:
        raise click.UsageError("--crosswalk serves --to omop. For the tumour tables, give it to ocpipe summarize.")
    read_crosswalks(crosswalks)  # so that a bad one fails now, and not note by note
    job = Job(load_descriptor(descriptor, settings), tuple(dict.fromkeys(formats)), timeout, WriteOptions(crosswalks))
    for remark in job.descriptor.remarks():
        click.echo(remark, err=True)
    if job.descriptor.has_study():
        click.echo(f"This runs only the annotators of {descriptor}. For its study, use ocpipe experiment.", err=True)
    try:
        with tqdm(unit=" notes", disable=None, leave=False) as bar:
            report = run(
                job,
                inputs,
                output,
                _engine(scheduler, workers),
                options,
                overwrite=overwrite,
                may_replace=may_replace,
                batch_size=batch_size,
                on_overwrite=lambda: remove_summary(output),
                on_progress=lambda report: bar.update(report.read - bar.n),
            )
    except RunStopped as error:
        raise click.ClickException(str(error)) from None
    except KeyboardInterrupt:
        click.echo("Stopped. Run the same command again to go on.", err=True)
        sys.exit(130)
    _summarize(report, output)
    sys.exit(1 if report.failed else 0)


def _refuse_options_among(inputs: tuple[str, ...]) -> None:
    for source in inputs:
        if source.endswith((".yaml", ".yml")):
            raise click.UsageError(f"{source} is no input. Write --descriptor {source}.")
        if source in format_names() and not Path(source).exists():
            raise click.UsageError(f"There is no file or folder {source}. For that format, write --to {source}.")


def _engine(scheduler: str | None, workers: int) -> Engine:
    if scheduler:
        from ocpipe.pipeline.engines.dask import DaskEngine

        return DaskEngine(scheduler)
    from ocpipe.pipeline.engines.local import LocalEngine

    return LocalEngine(workers)


def _summarize(report: Report, output: Path) -> None:
    from ocpipe.pipeline.run.report import ERRORS_FILE

    click.echo(
        f"Read {counted(report.read, 'note')} in {report.seconds:.1f} s: "
        f"{report.written:,} written, {report.skipped:,} skipped, {report.failed:,} failed."
    )
    if found := [counted(count, kind.removesuffix("s")) for kind, count in report.findings.items() if count]:
        click.echo(f"Found {', '.join(found)}.")
    click.echo(f"Output: {', '.join(str(output / name) for name in report.settings['formats'])}")
    show_notices(report.notices)
    if report.failed:
        click.echo(f"{report.first_failure}\nEvery failure is in {output / ERRORS_FILE}.", err=True)
    if report.failed_earlier:
        click.echo(
            f"Not yet mended: {counted(report.failed_earlier, 'failure')} of earlier commands, in "
            f"{output / ERRORS_FILE}. To give one up, use ocpipe forget --failure.",
            err=True,
        )
