import sys
from collections import Counter
from pathlib import Path

import click

from ocpipe.cli._options import workers_option
from ocpipe.patients.writers import writer_names
from ocpipe.pipeline.descriptor import SUMMARY_DESCRIPTOR

# Each is shown if its total is not zero.
_NOTICES = {
    "patients_failed": "Patients who could not be summarized: {:,}. The column `error` of patients.csv says why.",
    "notes_missing": (
        "Notes that failed in the run or were lost since: {:,}. They are missing from the summary: errors.jsonl lists "
        "those that failed, and the column `notes_missing` of patients.csv counts them where the patient is known."
    ),
    "notes_without_patient": (
        "Notes without a patient id: {:,}. Each note is taken as its own patient. "
        "Give ids in a patient_id column, or by --metadata or --patient-from-folder of ocpipe process."
    ),
    "notes_without_date": "Notes without a date: {:,}. Only the dates that they state are used.",
    "notes_left_out": "Notes left out for their type: {:,}.",
    "dates_unused": "Dates of diagnosis in your table that fit no tumour of their patient: {:,}.",
    "verdicts_contradicted": "Verdicts that a later note contradicts: {:,}. They still win. See verdict_status.csv.",
    "verdicts_disputed": "Verdicts in dispute: {:,}. They were not applied. See verdict_status.csv.",
    "verdicts_unmatched": "Verdicts that fit no patient or tumour: {:,}. They are kept. See verdict_status.csv.",
    "forgotten_verdicts": "Verdicts left out, since this run has forgotten their patient: {:,}.",
    "summaries_with_verdicts": (
        "Other summaries of this run that have verdicts: {:,}. This one has none. "
        "To apply them here, give their verdict_status.csv to --verdicts."
    ),
    "notes_annotated": (
        "Notes that lacked annotators, which were run now: {:,}. A run of frames.yaml is summarized much sooner."
    ),
}


@click.command()
@click.argument("run_dir", type=click.Path(path_type=Path))
@click.option(
    "--output",
    "-o",
    type=click.Path(file_okay=False, path_type=Path),
    help="The folder to write to.  [default: RUN_DIR]",
)
@click.option(
    "--descriptor",
    "-d",
    default=SUMMARY_DESCRIPTOR,
    help="A descriptor with `summary` settings: what to leave out, and a table of diagnosis dates.",
)
@click.option(
    "--crosswalk",
    "crosswalks",
    multiple=True,
    type=click.Path(exists=True, dir_okay=False, resolve_path=True),
    help="A table that maps NCI Thesaurus codes to ICD-O or another system. Repeat it for each.",
)
@click.option(
    "--verdicts",
    multiple=True,
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="A file of reviewers' verdicts, which win over the notes. The summary remembers them. Repeat it for each.",
)
@click.option(
    "--to",
    "formats",
    multiple=True,
    type=click.Choice(writer_names(), case_sensitive=False),
    help="A further format to write, besides the tables and pages. Repeat it for each.",
)
@click.option("--pages/--no-pages", default=True, help="Also write a page for each patient, with their notes.")
@workers_option
def command(
    run_dir: Path,
    output: Path | None,
    descriptor: str,
    crosswalks: tuple[str, ...],
    verdicts: tuple[Path, ...],
    formats: tuple[str, ...],
    pages: bool,
    workers: int,
) -> None:
    """Make tables of each patient's tumours, therapies and recurrence, with their evidence.

    RUN_DIR is the output folder of ocpipe process.

    Exit status: 0 all done, 1 some patients failed, 2 nothing was written.
    """
    from ocpipe.patients.summary import Request, summarize_run

    folder = output or run_dir
    formats = tuple(dict.fromkeys(("csv", *(["html"] if pages else []), *formats)))
    descriptor = str(Path(descriptor).resolve()) if Path(descriptor).is_file() else descriptor
    totals = summarize_run(run_dir, folder, Request(descriptor, crosswalks, formats), workers, verdicts)
    _report(totals, folder, formats)
    sys.exit(1 if totals["patients_failed"] else 0)


def _report(totals: Counter[str], folder: Path, formats: tuple[str, ...]) -> None:
    from ocpipe.patients.folder import PAGES
    from ocpipe.patients.tables import TABLES
    from ocpipe.patients.verdicts.status import STATUS_FILE
    from ocpipe.patients.verdicts.verdict import Status
    from ocpipe.patients.writers import find_writer

    click.echo(
        f"Notes: {totals['notes']:,}. Patients: {totals['patients']:,}, {totals['recurrences']:,} with a recurrence. "
        f"Tumours: {totals['tumours']:,}, {totals['tumours_in_doubt']:,} with a conflict. "
        f"Courses of therapy: {totals['therapies']:,}."
    )
    click.echo(f"Tables: {', '.join(str(folder / f'{name}.csv') for name in TABLES)}")
    for name in formats[1:]:
        paths = ", ".join(str(folder / each) for each in find_writer(name).outputs)
        click.echo(f"Pages: {folder / PAGES / 'index.html'}" if name == "html" else f"{name.upper()}: {paths}")
    if counts := [f"{count:,} {status}" for status in Status if (count := totals[f"verdicts_{status}"])]:
        click.echo(f"Verdicts: {', '.join(counts)}. {folder / STATUS_FILE} lists them.")
    totals["dates_unused"] = totals["dates_given"] - totals["dates_used"]
    for name, notice in _NOTICES.items():
        if totals[name]:
            click.echo(notice.format(totals[name]), err=True)
