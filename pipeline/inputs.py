"""Turns the INPUT arguments of a command into a stream of notes."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path

from ocpipe.pipeline.errors import OcpipeError
from ocpipe.pipeline.formats import all_readers
from ocpipe.pipeline.formats.reader import ReadOptions
from ocpipe.pipeline.note import Note

RUN_MARK = ".ocpipe"  # the folder in which a run keeps its books
_READABLE = "ocpipe reads .txt, .rtf, XMI, brat pairs, CSV, TSV, JSON Lines, Parquet, Excel, and sqlite:///FILE."
_MOST_LEADING_PROBLEMS = 10_000
_KINDS_NAMED = 6
# What systems and editors leave in folders: .DS_Store, Office's lock ~$a.xlsx, the backup a.txt~.
_LITTER = re.compile(r"(\.|~\$).*|.*~|thumbs\.db|desktop\.ini|__macosx", re.IGNORECASE)
_ABOUT_THE_FOLDER = re.compile(r"(read_?me|licen[sc]e)(\.txt|\.md)?", re.IGNORECASE)
_EXTENSION = re.compile(r"\.[a-z][a-z0-9]{0,4}")  # anything else after a dot may be part of an id


def is_database(source: str | Path) -> bool:
    return "://" in str(source)


def read_notes(
    sources: str | Path | Iterable[str | Path], options: ReadOptions | None = None, notices: Counter[str] | None = None
) -> Iterator[Note]:
    """The notes of files, folder trees and database URLs, in a fixed order.

    What cannot be read comes as a note with a `problem`. Raises OcpipeError if there is no readable note at all.
    `notices` gets the counts of what was left out.
    """
    sources = [sources] if isinstance(sources, str | Path) else list(sources)
    for source in sources:
        if not is_database(source) and not Path(source).exists():
            raise OcpipeError(f"There is no file or folder {source}.")
    options, notices = options or ReadOptions(), Counter() if notices is None else notices
    notes = _Walk(options, notices).read(sources)
    if options.metadata:
        from ocpipe.pipeline.formats.metadata import join_metadata

        notes = join_metadata(notes, options, notices)
    return _with_a_readable_note(notes, notices)


def _with_a_readable_note(notes: Iterator[Note], notices: Counter[str]) -> Iterator[Note]:
    leading = []
    for note in notes:
        leading.append(note)
        if note.problem is None or len(leading) > _MOST_LEADING_PROBLEMS:
            return chain(leading, notes)
    problems = [str(note.problem) for note in leading[:5]]
    raise OcpipeError("\n".join(problems or [f"The input holds no notes. {_READABLE}", *notices]))


class _Walk:
    """Goes through the sources, and hands each file to the first reader that claims it."""

    def __init__(self, options: ReadOptions, notices: Counter[str]) -> None:
        self._options = options
        self._notices = notices
        self._readers = [reader(options, notices) for reader in all_readers()]
        self._unknown_kinds: Counter[str] = Counter()

    def read(self, sources: Iterable[str | Path]) -> Iterator[Note]:
        for source in sources:
            if is_database(source):
                from ocpipe.pipeline.formats.database import read_database

                yield from read_database(str(source), self._options, self._notices)
            elif Path(source).is_dir():
                yield from self._read_folder(_notes_of_run(Path(source)), "", set())
            else:
                yield from self._read_file(Path(source), Path(source).name, named=True)
        if self._unknown_kinds:
            kinds = ", ".join(kind for kind, _ in self._unknown_kinds.most_common(_KINDS_NAMED))
            self._notices[f"Left out: a file of no known kind, such as {kinds}"] += self._unknown_kinds.total()

    def _read_folder(self, folder: Path, prefix: str, visited: set[Path]) -> Iterator[Note]:
        if folder.resolve() in visited:
            return
        visited.add(folder.resolve())
        try:
            # Bare names, since a folder may hold millions.
            names = sorted(name for name in os.listdir(folder) if not _LITTER.fullmatch(name))  # noqa: PTH208
        except OSError as error:
            yield Note(prefix or folder.name, origin=str(folder), problem=f"{folder} cannot be read: {error.strerror}.")
            return
        has_xmi = any(name.endswith(".xmi") for name in names)
        for name in names:
            path = folder / name
            if not path.is_file():
                yield from self._read_subfolder(path, f"{prefix}{name}/", visited)
            elif _ABOUT_THE_FOLDER.fullmatch(name):
                self._notices["Left out: a README or licence file"] += 1
            elif has_xmi and _is_source_of_xmi(path):
                self._notices["Left out: a .txt file whose XMI lies beside it"] += 1
            elif not (self._options.metadata and path.samefile(self._options.metadata)):
                yield from self._read_file(path, prefix + name, named=False)

    def _read_subfolder(self, path: Path, prefix: str, visited: set[Path]) -> Iterator[Note]:
        if not path.is_dir():
            self._notices["Left out: a broken link or a special file"] += 1
        elif os.path.exists(path / RUN_MARK):  # noqa: PTH110 - Path.exists raises where the folder is closed to us
            self._notices["Left out: the output folder of a run"] += 1
        else:
            yield from self._read_folder(path, prefix, visited)

    def _read_file(self, path: Path, relative: str, named: bool) -> Iterator[Note]:
        """`named` says that the user gave this very file, which therefore is not passed over."""
        # A name that is not UTF-8 could be written to no output.
        path_id = os.fsencode(relative.removesuffix(path.suffix)).decode(errors="backslashreplace")
        try:
            reader = next((reader for reader in self._readers if reader.claims(path)), None)
            if reader is None and named:
                raise OcpipeError(f"{path} is of no known kind. {_READABLE}")
            if reader is None:
                suffix = path.suffix.lower()
                self._unknown_kinds[f"*{suffix}" if _EXTENSION.fullmatch(suffix) else "one without extension"] += 1
                return
            for note in reader.read(path, path_id):
                if self._options.patient_from_folder:
                    folder, slash, _ = path_id.partition("/")
                    note.patient_id = folder if slash else path.absolute().parent.name
                yield note
        except OcpipeError as error:
            yield Note(path_id, origin=str(path), problem=f"{error}{'' if named else _advice_on_stray_file(error)}")
        except OSError as error:
            yield Note(path_id, origin=str(path), problem=f"{path} cannot be read: {error.strerror}.")


def _is_source_of_xmi(path: Path) -> bool:
    """cTAKES often writes beside its input. The text of a brat pair is a note of its own."""
    if path.suffix != ".txt" or path.with_suffix(".ann").exists():
        return False
    return path.with_suffix(".xmi").exists() or path.with_suffix(".txt.xmi").exists()


def _advice_on_stray_file(error: OcpipeError) -> str:
    from ocpipe.pipeline.formats.tables.columns import MissingColumnError

    is_other_table = isinstance(error, MissingColumnError)
    return " If it holds no notes, give it as --metadata or move it out of the folder." if is_other_table else ""


def _notes_of_run(folder: Path) -> Path:
    """A run's folder holds each note once for every format, so one format must be chosen."""
    if not (folder / RUN_MARK).exists():
        return folder
    formats = [folder / name for name in ("xmi", "ctakes", "brat") if (folder / name).is_dir()]
    if len(formats) == 1:
        return formats[0]
    choices = " or ".join(map(str, formats)) or "one of its folders"
    raise OcpipeError(f"{folder} is the output of a run. Give {choices} as the input.")
