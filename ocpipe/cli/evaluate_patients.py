from pathlib import Path

import click

_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


def _renamed(_context: click.Context, _parameter: click.Parameter, given: tuple[str, ...]) -> dict[str, str]:
    pairs = [pair.partition("=") for pair in given]
    if not all(ours and theirs for ours, _, theirs in pairs):
        raise click.BadParameter("write OURS=THEIRS, such as recurrence=RELAPSED.")
    return {ours: theirs for ours, _, theirs in pairs}


@click.command()
@click.argument("summary", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option(
    "--gold",
    "gold_files",
    multiple=True,
    type=_FILE,
    help="A verdict file, which may be repeated, or a registry's table.  [default: the summary's own verdicts]",
)
@click.option(
    "--column",
    "columns",
    multiple=True,
    metavar="OURS=THEIRS",
    callback=_renamed,
    help="The table's name for a column of the summary. Repeat it for each.",
)
@click.option(
    "--worklist",
    "worklists",
    multiple=True,
    type=_FILE,
    help="A worklist that was drawn from another summary. SUMMARY remembers its own.",
)
@click.option("--date-order", type=click.Choice(["dmy", "mdy"]), help="How to read a date such as 03/04/2021.")
@click.option("--days", type=click.IntRange(min=0), default=30, help="Dates agree if they are at most so far apart.")
@click.option("--first-tumor", is_flag=True, help="Score only each patient's first row of tumors.csv.")
@click.option("--not-random", is_flag=True, help="Score patients who were picked as the least sure, and say so.")
@click.option(
    "--output",
    "-o",
    type=click.Path(file_okay=False, path_type=Path),
    help="The folder for the page and its tables.  [default: SUMMARY/validation]",
)
def command(
    summary: Path,
    gold_files: tuple[Path, ...],
    columns: dict[str, str],
    worklists: tuple[Path, ...],
    date_order: str | None,
    days: int,
    first_tumor: bool,
    not_random: bool,
    output: Path | None,
) -> None:
    """Score a summary against reviewers' verdicts or a registry's table.

    SUMMARY is a folder that ocpipe summarize wrote. The machine's values are scored, never the corrected ones. A sample
    that ocpipe worklist drew is weighted to the cohort.
    """
    from ocpipe.validation import report, wording
    from ocpipe.validation.evaluation import Options, evaluate
    from ocpipe.validation.folder import PAGE, VALIDATION, check_may_write

    folder = output or summary / VALIDATION
    check_may_write(folder, gold_files)
    evaluation = evaluate(summary, gold_files, Options(columns, date_order, days, first_tumor, not_random, worklists))
    report.write_report(evaluation, summary, folder)
    click.echo(f"{wording.heading(evaluation)} {wording.CAVEATS.get(evaluation.design.method, '')}".strip())
    click.echo("\n".join(wording.table_lines(evaluation)))
    click.echo(f"The page, with the errors and a paragraph for the methods: {folder / PAGE}")
    for notice in evaluation.notices:
        click.echo(notice, err=True)
