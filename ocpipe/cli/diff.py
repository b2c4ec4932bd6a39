from pathlib import Path

import click

from ocpipe.cli._tables import check_may_replace, table_option

_SUMMARY = click.Path(exists=True, file_okay=False, path_type=Path)


@click.command()
@click.argument("before", type=_SUMMARY)
@click.argument("after", type=_SUMMARY)
@table_option(help="The CSV file to write.  [default: standard output]")
@click.option("--all", "bookkeeping", is_flag=True, help="Also list counts of notes, conflicts and confidences.")
def command(before: Path, after: Path, output: Path | None, bookkeeping: bool) -> None:
    """List the cells that differ between two summaries, with the note behind each.

    BEFORE and AFTER are folders that ocpipe summarize wrote.
    """
    from ocpipe.diff.causes import COLUMNS, explained
    from ocpipe.diff.changes import Differences
    from ocpipe.pipeline.errors import counted
    from ocpipe.pipeline.formats.tables.safe_csv import csv_line, write_csv

    if output:
        check_may_replace(output, COLUMNS)
    differences = Differences(before, after, bookkeeping)
    changes = list(differences)
    rows = list(explained(changes, before, after))
    if output:
        write_csv(output, COLUMNS, rows)
    else:
        click.echo("".join(map(csv_line, (COLUMNS, *rows))), nl=False)
    changed = len({change.patient_id for change in changes})
    total = f"{counted(len(changes), 'change')} in {changed:,} of {counted(len(differences.patients), 'patient')}"
    click.echo(f"{total}: {output}" if output else f"{total}.", err=not output)
    if differences.not_compared:
        click.echo(f"Not compared, since only one summary has them: {', '.join(differences.not_compared)}.", err=True)
