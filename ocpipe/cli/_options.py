"""Options that several commands share."""

import codecs
import dataclasses
import functools
import math
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from ocpipe.pipeline.errors import suggest
from ocpipe.pipeline.formats.reader import ReadOptions

_FIELDS = ("text", "note_id", "patient_id", "date", "note_type")
_CPU_QUOTA = Path("/sys/fs/cgroup/cpu.max")
_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


def _all_cores() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    try:
        quota, period = map(int, _CPU_QUOTA.read_text(encoding="ascii").split())
    except (OSError, ValueError):  # there is no container, or its quota is "max"
        return cores
    return min(cores, math.ceil(quota / period))


def _columns(_context: click.Context, _parameter: click.Parameter, given: tuple[str, ...]) -> dict[str, str]:
    columns = {}
    for pair in given:
        name, _, column = pair.partition("=")
        if not column:
            raise click.BadParameter(f"write FIELD=COLUMN, such as text={pair}.")
        if name.lower() not in _FIELDS:
            raise click.BadParameter(f"there is no field '{name}'. {suggest(name, _FIELDS)}")
        columns[name.lower()] = column
    return columns


def _encoding(_context: click.Context, _parameter: click.Parameter, name: str | None) -> str | None:
    try:
        return name and codecs.lookup(name).name
    except LookupError:
        raise click.BadParameter(f"'{name}' is unknown. Try utf-8, utf-16 or windows-1252.") from None


workers_option = click.option(
    "--workers", type=click.IntRange(min=1), default=_all_cores, show_default="all cores", help="Worker processes."
)
settings_option = click.option(
    "--set",
    "settings",
    multiple=True,
    metavar="ANNOTATOR.PARAMETER=VALUE",
    help="Change a setting of the descriptor. `ocpipe check DESCRIPTOR` shows them.",
)

_READ_OPTIONS = (
    click.option(
        "--column",
        "columns",
        multiple=True,
        metavar="FIELD=COLUMN",
        callback=_columns,
        help=f"The table column that holds a field: {', '.join(_FIELDS)}. Repeat it for each.",
    ),
    click.option("--metadata", type=_FILE, help="A table of patient, date and note type, joined on note_id."),
    click.option("--patient-from-folder", is_flag=True, help="The top folder of each note names its patient."),
    click.option("--patient-from-ctakes", is_flag=True, help="Trust the patient id in cTAKES's XMI."),
    click.option(
        "--encoding", callback=_encoding, help="The encoding of text that is not UTF-8, such as windows-1252."
    ),
    click.option(
        "--date-order",
        type=click.Choice(["dmy", "mdy"]),
        help="Whether dates such as 03/04/2021, in tables and in notes, begin with the day or the month.",
    ),
    click.option("--typesystem", type=_FILE, help="The UIMA type system of XMI input."),
    click.option("--query", help="The SQL that selects the notes of a database URL.  [default: OMOP's NOTE table]"),
)


def read_options(command: Callable[..., None]) -> Callable[..., None]:
    """Adds the options for reading notes, and passes them to the command as one `options: ReadOptions`."""

    @functools.wraps(command)
    def with_options(**given: Any) -> None:
        options = ReadOptions(**{field.name: given.pop(field.name) for field in dataclasses.fields(ReadOptions)})
        command(options=options, **given)

    for option in reversed(_READ_OPTIONS):
        option(with_options)
    return with_options
