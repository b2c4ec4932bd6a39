"""Recognises a table of notes in a .txt file, which is how Excel and SQL clients name their exports."""

import re

from ocpipe.pipeline.formats.tables.columns import HEADER_WITHIN, TEXT, Columns, is_column_name
from ocpipe.pipeline.formats.tables.delimited import SEPARATORS
from ocpipe.pipeline.formats.tables.notes import LOOSE_NAMES

_HEADER_WITHIN = 3000  # characters
_ROWS_WITHIN = 20_000
# Names with a separator between them, or three that are not in lower case, as in a table of fixed width.
_NAMES_ALONE = re.compile(r'[\w "#]*+[,;|\t][\w "#,;|\t]++| *+(?:(?![a-z]++\b)\w++ *+){3,}+')
_TEXT_NAME = re.compile(r"(?:\w+[ _])?(?:te?xt|report|note|narrative|body|content)s?", re.IGNORECASE)


def is_table(text: str, columns: Columns) -> bool:
    """Tells whether one of the first lines is the header of a table of notes, whether or not ocpipe knows its names."""
    lines = text[:_HEADER_WITHIN].splitlines()[:-1]
    return any(
        _is_header(line, text, columns)
        for at, line in enumerate(lines[:HEADER_WITHIN])
        if at == 0 or _NAMES_ALONE.fullmatch(line)
    )


def _is_header(line: str, text: str, columns: Columns) -> bool:
    separator = max(SEPARATORS, key=line.count)
    if separator not in line:  # columns of a fixed width, where a heading such as "Accession Report" is likelier
        names = line.split()
        return len(names) > 2 and _has_text(names) and sum(bool(_fields(name, columns)) for name in names) > 1
    names = [name.strip(' "') for name in line.split(separator)]
    known = columns.found_in(names)
    if TEXT in known and len(known) > 1:
        return True
    if not all(map(is_column_name, names)):
        return False
    fields = [_fields(name, columns) for name in names]
    if _has_text(names) and any(found & {"note_id", "patient_id"} for found in fields):
        return True
    # Whatever the other columns hold, one note is not about several patients.
    below = text[text.index(line) : _ROWS_WITHIN].splitlines()[1:] if {"patient_id"} in fields else []
    rows = [cells for row in below if len(cells := row.split(separator)) == len(names)]
    patients = ({row[at].strip() for row in rows} for at, found in enumerate(fields) if "patient_id" in found)
    return any(sum(any(map(str.isdigit, cell)) and " " not in cell for cell in cells) > 1 for cells in patients)


def _fields(name: str, columns: Columns) -> set[str]:
    """Returns the fields other than the text that a column of this name may hold."""
    loose = (field for field, pattern in LOOSE_NAMES.items() if pattern.search(name))
    return {*columns.found_in([name]), *loose} - {TEXT}


def _has_text(names: list[str]) -> bool:
    return any(map(_TEXT_NAME.fullmatch, names)) and all(map(is_column_name, names))
