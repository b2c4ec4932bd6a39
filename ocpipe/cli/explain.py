from __future__ import annotations

import os
import re
import shutil
import sys
import textwrap
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import TYPE_CHECKING

import click

from ocpipe.cli._notices import show_notices
from ocpipe.cli._options import read_options, settings_option
from ocpipe.pipeline.descriptor import load_descriptor
from ocpipe.pipeline.errors import OcpipeError
from ocpipe.pipeline.formats.damage import damage_of
from ocpipe.pipeline.formats.reader import ReadOptions
from ocpipe.pipeline.inputs import is_database, read_notes
from ocpipe.pipeline.note import Note
from ocpipe.pipeline.pipeline import Pipeline
from ocpipe.pipeline.text_files import decode

if TYPE_CHECKING:
    from ocpipe.explanation import Explanation, Reading

_EXAMPLES = """\b
Examples:
  ocpipe explain "No evidence of liver metastases."
  ocpipe explain report.txt
  ocpipe explain notes.csv --note 1042
"""
_LIKE_A_FILE = re.compile(r"\S+(?:\.[a-z][a-z0-9]{1,6}|/)")  # as in "report.txt" or "notes/"
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff]")  # a note must not steer the terminal


@click.command(epilog=_EXAMPLES)
@click.argument("given", metavar="TEXT_OR_FILE")
@click.option("--note", "note_id", metavar="ID", help="The note to explain, where the input holds several.")
@click.option("--descriptor", "-d", default="frames.yaml", help="The pipeline: a YAML file, or a built-in one.")
@settings_option
@read_options
def command(given: str, note_id: str | None, descriptor: str, settings: tuple[str, ...], options: ReadOptions) -> None:
    """Show what each annotator finds in a text, and why.

    TEXT_OR_FILE is a sentence or a note, any input of `ocpipe process`, or - for standard input. Each finding is
    followed by the cue, term, rule or confidence that decided it.
    """
    from ocpipe.explanation import explain

    steps, notices = load_descriptor(descriptor, settings), Counter[str]()
    document = _note(given, note_id, options, notices).open()
    for line in _lines(explain(Pipeline(steps), document)):
        click.echo(line)
    show_notices(notices + Counter(set(document.notices)))


def _note(given: str, note_id: str | None, options: ReadOptions, notices: Counter[str]) -> Note:
    if os.path.exists(given) or is_database(given):  # noqa: PTH110  (pathlib raises at a text that is too long)
        notes = (note for note in read_notes([given], options, notices) if note_id in (None, note.note_id))
        found = list(islice(notes, 1 if note_id else 2))
        if not found:
            raise OcpipeError(f"The input holds no note{f' with the id {note_id}' if note_id else ''}.")
        if len(found) > 1:
            raise OcpipeError(f"The input holds several notes. Choose one, as with --note {found[0].note_id}")
        return found[0]
    if note_id or _LIKE_A_FILE.fullmatch(given):
        raise OcpipeError("There is no such file. To explain this as a text, put a space after it.")
    text = decode(sys.stdin.buffer.read(), options.encoding) if given == "-" else given
    day_first = None if options.date_order is None else options.date_order == "dmy"
    return Note("text", text, problem=damage_of(text), day_first=day_first)


def _lines(explanation: Explanation) -> Iterator[str]:
    column = max((len(reading.annotator) for reading in explanation.readings), default=0)
    passages = explanation.by_passage()
    if whole := [reading for reading in explanation.readings if reading.span is None]:
        passages.insert(0, ("The whole note", whole))
    for text, readings in passages:
        yield click.style(_wrapped(text), bold=True)
        yield from (_reading(reading, column) for reading in readings)
        yield "" if readings else "  Nothing was found.\n"
    if explanation.idle:
        yield _wrapped(f"These annotators added nothing: {', '.join(explanation.idle)}.")


def _reading(reading: Reading, column: int) -> str:
    reason = f" [{reading.reason}]" if reading.reason else ""
    return _wrapped(reading.found + reason, f"  {reading.annotator:{column}}  ")


def _wrapped(text: str, lead: str = "") -> str:
    """Wraps only for a terminal, so that a finding in a file or a pipe stays on one line."""
    line = " ".join(_CONTROL.sub(" ", text).split())
    if not sys.stdout.isatty():
        return lead + line
    return textwrap.fill(
        line, shutil.get_terminal_size().columns, initial_indent=lead, subsequent_indent=" " * len(lead)
    )
