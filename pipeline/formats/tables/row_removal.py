"""Removes patients from a CSV file that ocpipe wrote, and that a user may have saved again."""

import csv
import shutil
import sys
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path
from typing import Any

from ocpipe.pipeline.formats.tables.safe_csv import csv_line


def remove_rows(table: Path, patients: Collection[str]) -> bool:
    """Removes the patients' rows, and leaves the others byte for byte. Returns False if there is no patient_id."""
    csv.field_size_limit(sys.maxsize)
    written = (next(csv.reader([csv_line([patient_id])]))[0] for patient_id in patients)
    spellings = {*patients, *written}
    draft = table.with_name(f".{table.name}.part")
    text: dict[str, Any] = {"encoding": "utf-8", "errors": "surrogateescape", "newline": ""}
    with table.open(**text) as source:
        first = source.readline()
        separator = max(",;\t", key=first.count)
        names = next(csv.reader([first.removeprefix("\ufeff")], delimiter=separator), [])
        if "patient_id" not in names:
            return False
        at = names.index("patient_id")
        with draft.open("w", **text) as target:
            target.write(first)
            for cells, lines in _rows_with_lines(source, separator):
                if spellings.isdisjoint(cells[at : at + 1]):
                    target.writelines(lines)
    shutil.copymode(table, draft)
    draft.replace(table)
    return True


def _rows_with_lines(file: Iterable[str], separator: str) -> Iterator[tuple[list[str], list[str]]]:
    taken: list[str] = []

    def take() -> Iterator[str]:
        for line in file:
            taken.append(line)
            yield line

    for cells in csv.reader(take(), delimiter=separator):
        yield cells, taken
        taken.clear()
