"""Turns the INPUT arguments of a command into a stream of notes."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path

from ocpipe.pipeline.errors import OcpipeError
from ocpipe.pipeline.formats import all_readers
from ocpipe.pipeline.formats.reader import ReadOptions
from ocpipe.pipeline.note import Note

RUN_MARK = ".ocpipe"  # the folder in which a run keeps its books
_READABLE = "ocpipe reads .txt, XMI, brat pairs, CSV, TSV, JSON Lines, Parquet and Excel."


def is_database(source: str | Path) -> bool:
    return "://" in str(source)


def read_notes(
    sources: Iterable[str | Path], options: ReadOptions | None = None, notices: Counter[str] | None = None
) -> Iterator[Note]:
    """The notes of files, folder trees and database URLs, in a fixed order.

    What cannot be read comes as a note with a `problem`. Raises OcpipeError if there is no readable note at all.
    """
    sources = list(sources)
    for source in sources:
        if not is_database(source) and not Path(source).exists():
            raise OcpipeError(f"There is no file or folder {source}.")
    files = _Files(options or ReadOptions(), Counter() if notices is None else notices)
    notes: Iterator[Note] = chain.from_iterable(map(files.read_source, sources))
    if files.options.metadata:
        from ocpipe.pipeline.formats.metadata import join_metadata

        notes = join_metadata(notes, files.options, files.notices)
    return _with_a_readable_note(notes)


def _with_a_readable_note(notes: Iterator[Note]) -> Iterator[Note]:
    leading = []
    for note in islice(notes, 10_000):
        leading.append(note)
        if note.problem is None:
            return chain(leading, notes)
    if more := list(islice(notes, 1)):
        return chain(leading, more, notes)
    problems = [str(note.problem) for note in leading[:5]]
    raise OcpipeError("\n".join(problems) or f"The input holds no notes. {_READABLE}")


class _Files:
    def __init__(self, options: ReadOptions, notices: Counter[str]) -> None:
        self.options = options
        self.notices = notices
        self.readers = [reader(options, notices) for reader in all_readers()]

    def read_source(self, source: str | Path) -> Iterator[Note]:
        if is_database(source):
            from ocpipe.pipeline.formats.database import read_database

            yield from read_database(str(source), self.options, self.notices)
        elif not Path(source).is_dir():
            yield from self._read_file(Path(source), Path(source).name, named=True)
        else:
            yield from self._read_folder(_notes_of_run(Path(source)), "", set())

    def _read_folder(self, folder: Path, prefix: str, visited: set[Path]) -> Iterator[Note]:
        if folder.resolve() in visited:
            return
        visited.add(folder.resolve())
        try:
            # Bare names, since a folder may hold millions. A leading dot marks system files and ~$ Office's locks.
            names = sorted(name for name in os.listdir(folder) if not name.startswith((".", "~$")))  # noqa: PTH208
        except OSError as error:
            yield Note(prefix or folder.name, origin=str(folder), problem=f"{folder} cannot be read: {error.strerror}.")
            return
        for name in names:
            path = folder / name
            if path.is_file():
                if not (self.options.metadata and path.samefile(self.options.metadata)):
                    yield from self._read_file(path, prefix + name, named=False)
            elif not path.is_dir():
                self.notices["Left out: a broken link or a special file"] += 1
            elif not (path / RUN_MARK).exists():
                yield from self._read_folder(path, f"{prefix}{name}/", visited)

    def _read_file(self, path: Path, relative: str, named: bool) -> Iterator[Note]:
        # A name that is not UTF-8 could be written to no output.
        path_id = os.fsencode(relative.removesuffix(path.suffix)).decode(errors="backslashreplace")
        try:
            reader = next((reader for reader in self.readers if reader.claims(path)), None)
            if reader is None and named:
                raise OcpipeError(f"{path} is of no known kind. {_READABLE}")
            if reader is None:
                self.notices[f"Left out: a file of no known kind (*{path.suffix[:8]})"] += 1
                return
            for note in reader.read(path, path_id):
                if self.options.patient_from_folder:
                    folder, slash, _ = path_id.partition("/")
                    note.patient_id = folder if slash else path.absolute().parent.name
                yield note
        except OcpipeError as error:
            yield Note(path_id, origin=str(path), problem=str(error))
        except OSError as error:
            yield Note(path_id, origin=str(path), problem=f"{path} cannot be read: {error.strerror}.")


def _notes_of_run(folder: Path) -> Path:
    """A run's folder holds each note once for every format, so one format must be chosen."""
    if not (folder / RUN_MARK).exists():
        return folder
    formats = [folder / name for name in ("xmi", "ctakes", "brat") if (folder / name).is_dir()]
    if len(formats) == 1:
        return formats[0]
    choices = " or ".join(map(str, formats)) or "one of its folders"
    raise OcpipeError(f"{folder} is the output of a run. Give {choices} as the input.")
