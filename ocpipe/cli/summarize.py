from pathlib import Path

import click

from ocpipe.cli._options import workers_option


@click.command()
@click.argument("run_dir", type=click.Path(path_type=Path))
@click.option(
    "--output",
    "-o",
    type=click.Path(file_okay=False, path_type=Path),
    help="The folder to write to.  [default: RUN_DIR]",
)
@click.option("--pages/--no-pages", default=True, help="Also write a page for each patient, with their notes.")
@workers_option
def command(run_dir: Path, output: Path | None, pages: bool, workers: int) -> None:
    """Make tables of tumours and patients, with their evidence.

    RUN_DIR is the output folder of ocpipe process.
    """
    from ocpipe.patients.folder import PAGES
    from ocpipe.patients.pages.index import INDEX_FILE
    from ocpipe.patients.summary import write_summary
    from ocpipe.patients.tables import HEADERS
    from ocpipe.pipeline.run.reading import read_run
    from ocpipe.pipeline.run.report import ERRORS_FILE

    folder = output or run_dir
    totals = write_summary(read_run(run_dir, workers), folder, pages, workers)
    click.echo(
        f"Notes: {totals['notes']:,}. Patients: {totals['patients']:,}. "
        f"Tumours: {totals['tumours']:,}, {totals['tumours_in_doubt']:,} with a conflict."
    )
    click.echo(f"Tables: {', '.join(str(folder / name) for name in HEADERS)}")
    if pages:
        click.echo(f"Pages: {folder / PAGES / INDEX_FILE}")
    if (errors := run_dir / ERRORS_FILE).is_file() and errors.stat().st_size:
        click.echo(f"Some notes failed in the run, and are missing from the summary. {errors} lists them.", err=True)
    if without_patient := totals["notes_without_patient"]:
        click.echo(
            f"Notes without a patient id: {without_patient:,}. Each note is taken as its own patient. "
            "Give ids in a patient_id column, or by --metadata or --patient-from-folder of ocpipe process.",
            err=True,
        )
    if without_date := totals["notes_without_date"]:
        click.echo(f"Notes without a date: {without_date:,}. Only the dates that they state are used.", err=True)
    if totals["notes"] and not totals["values"]:
        click.echo(
            "The run holds no values, so size, stage, receptors and operations are missing, and dates are those of the "
            "notes. Process the notes with --descriptor frames.yaml.",
            err=True,
        )
