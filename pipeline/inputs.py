"""Turns the INPUT arguments of a command into a stream of notes."""

import os
import re
import sqlite3
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from itertools import chain
from pathlib import Path

from ocpipe.pipeline.dependent_notes import with_dependents_withdrawn
from ocpipe.pipeline.errors import OcpipeError
from ocpipe.pipeline.formats import all_readers
from ocpipe.pipeline.formats.damage import damage_of
from ocpipe.pipeline.formats.reader import ReadOptions
from ocpipe.pipeline.note import PLACEHOLDER_DATE, Note, is_placeholder

RUN_MARK = ".ocpipe"  # the folder in which a run keeps its ledger
_READABLE = (
    "ocpipe reads .txt, .rtf, HTML, PDF, Word (.docx), HL7 v2, FHIR, CDA, XMI, brat pairs, CSV, TSV, JSON Lines, "
    "Parquet, Excel, and sqlite:///FILE."
)
_NO_FOLDER = (
    "--patient-from-folder needs a folder for each patient below INPUT, and this file lies in none. "
    "Give the folder that holds the patients' folders."
)
_MOST_LEADING_PROBLEMS = 10_000
_KINDS_NAMED = 6
# What systems and editors leave in folders: .DS_Store, Office's lock ~$a.xlsx, the backup a.txt~.
_LITTER = re.compile(r"(\.|~\$).*|.*~|thumbs\.db|desktop\.ini|__macosx", re.IGNORECASE)
_ABOUT_THE_FOLDER = re.compile(r"(read_?me|licen[sc]e)(\.txt|\.md)?", re.IGNORECASE)
_OTHER_DOCUMENTS = (".doc", ".odt", ".wpd", ".pages", ".msg", ".eml")  # likely notes, which must not just go missing
_EXTENSION = re.compile(r"\.[a-z][a-z0-9]{0,4}")  # anything else after a dot may be part of an id


def is_database(source: str | Path) -> bool:
    return "://" in str(source)


def read_notes(
    sources: str | Path | Iterable[str | Path], options: ReadOptions | None = None, notices: Counter[str] | None = None
) -> Iterator[Note]:
    """Yields the notes of files, folder trees and database URLs, in a fixed order.

    What cannot be read comes as a note with a `problem`. Raises OcpipeError if there is no readable note at all.
    Of a note whose versions are stated, only the last counts. `notices` gets the counts of what was left out.
    """
    sources = [sources] if isinstance(sources, str | Path) else list(sources)
    options, notices = options or ReadOptions(), Counter() if notices is None else notices
    notes = _with_withdrawals(read_all_versions(sources, options, notices))
    return _last_versions(notes, lambda: _with_withdrawals(read_all_versions(sources, options, Counter())), notices)


def read_all_versions(sources: Sequence[str | Path], options: ReadOptions, notices: Counter[str]) -> Iterator[Note]:
    """Yields the notes as `read_notes` does, with their earlier versions and withdrawals."""
    for source in sources:
        if not is_database(source) and not Path(source).exists():
            raise OcpipeError(f"There is no file or folder {source}.")
    notes = _Walk(options, notices).read(sources)
    if options.metadata:
        from ocpipe.pipeline.formats.metadata import join_metadata

        notes = join_metadata(notes, options, notices)
    return _with_a_readable_note((_checked(note, options, notices) for note in notes), notices)


def _checked(note: Note, options: ReadOptions, notices: Counter[str]) -> Note:
    """Applies what holds for the notes of every reader."""
    if options.date_order:
        note.day_first = options.date_order == "dmy"
    if is_placeholder(note.date):
        note.date = None
        notices[PLACEHOLDER_DATE] += 1
    if note.problem is None and not note.withdrawn:
        if note.load is None and (damage := damage_of(note.text)):
            note.problem = f"{note.origin}: {damage}"
        elif options.patient_from_folder and not note.patient_id:
            note.problem = f"{note.origin}: {_NO_FOLDER}"
    return note


def _with_withdrawals(notes: Iterator[Note]) -> Iterator[Note]:
    with closing(sqlite3.connect("", check_same_thread=False)) as database:
        yield from with_dependents_withdrawn(notes, database)


def _last_versions(notes: Iterator[Note], again: Callable[[], Iterator[Note]], notices: Counter[str]) -> Iterator[Note]:
    """Yields the last version of each note. It reads the input `again` only if that states versions."""
    last: dict[str, tuple[str, int]] = {}
    for number, note in enumerate(notes):
        if note.version and not last:
            for at, other in enumerate(again()):
                if other.version:
                    last[other.note_id] = max((other.version, at), last.get(other.note_id, ("", 0)))
        if note.withdrawn or (note.version and last.get(note.note_id) != (note.version, number)):
            notices["Left out: a withdrawn note, or an earlier version of a note"] += 1
        else:
            yield note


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
                path = Path(source)
                yield from self._read_file(path, path.name, os.path.realpath(path.parent), named=True)
        if self._unknown_kinds:
            kinds = ", ".join(kind for kind, _ in self._unknown_kinds.most_common(_KINDS_NAMED))
            self._notices[f"Left out: a file of no known kind, such as {kinds}"] += self._unknown_kinds.total()

    def _read_folder(self, folder: Path, prefix: str, visited: set[Path]) -> Iterator[Note]:
        if (resolved := folder.resolve()) in visited:
            return
        visited.add(resolved)
        try:
            # Bare names, since a folder may hold millions.
            names = sorted(name for name in os.listdir(folder) if not _LITTER.fullmatch(name))  # noqa: PTH208
        except OSError as error:
            problem = f"{folder} cannot be read: {error.strerror}."
            yield self._placed(Note("", origin=str(folder), problem=problem), prefix or folder.name, str(resolved))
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
                yield from self._read_file(path, prefix + name, str(resolved), named=False)

    def _read_subfolder(self, path: Path, prefix: str, visited: set[Path]) -> Iterator[Note]:
        if not path.is_dir():
            self._notices["Left out: a broken link or a special file"] += 1
        elif os.path.exists(path / RUN_MARK):  # noqa: PTH110 - Path.exists raises where the folder is closed to us
            self._notices["Left out: the output folder of a run"] += 1
        else:
            yield from self._read_folder(path, prefix, visited)

    def _read_file(self, path: Path, relative: str, folder: str, named: bool) -> Iterator[Note]:
        """Reads a file in the absolute `folder`. One that the user has `named` is never passed over."""
        path_id, source = relative.removesuffix(path.suffix), f"{folder}{os.sep}{path.name}"
        try:
            reader = next((reader for reader in self._readers if reader.claims(path)), None)
            if reader is None and (named or path.suffix.lower() in _OTHER_DOCUMENTS):
                raise OcpipeError(f"{path} is of no known kind. {_READABLE}")
            if reader is None:
                suffix = path.suffix.lower()
                self._unknown_kinds[f"*{suffix}" if _EXTENSION.fullmatch(suffix) else "one without extension"] += 1
                return
            for note in reader.read(path, _writable(path_id)):
                yield self._placed(note, path_id, source)
        except OcpipeError as error:
            place = "" if str(path.with_suffix("")) in str(error) else f"{path}: "
            problem = f"{place}{error}{'' if named else _advice_on_stray_file(error)}"
            yield self._placed(Note("", origin=str(path), problem=problem), path_id, source)
        except OSError as error:
            problem = f"{path} cannot be read: {error.strerror}."
            yield self._placed(Note("", origin=str(path), problem=problem), path_id, source)

    def _placed(self, note: Note, path_id: str, source: str) -> Note:
        """Sets the note's source, and its patient if the folder gives it. A note without an id gets the file's."""
        path_id = _writable(path_id)
        note.source, note.origin = _writable(source), _writable(note.origin)
        note.problem = note.problem and _writable(note.problem)
        if not note.note_id:
            note.note_id, note.id_basis, note.version = path_id, "position", None
        elif note.id_basis == "given" and path_id in (note.note_id, f"{note.note_id}.txt"):
            note.id_basis = "path"
        if self._options.patient_from_folder and "/" in path_id and not _may_have_many_patients(note, path_id):
            note.patient_id = note.patient_id or path_id.partition("/")[0]
        return note


def _may_have_many_patients(note: Note, path_id: str) -> bool:
    """A row that cannot be read may belong to any patient of its table, wherever that table lies."""
    return note.problem is not None and note.note_id != path_id


def _writable(name: str) -> str:
    """Escapes the bytes of a file's name that are not UTF-8, which no output could hold."""
    return name if name.isascii() else os.fsencode(name).decode(errors="backslashreplace")


def _is_source_of_xmi(path: Path) -> bool:
    """Tells whether cTAKES wrote XMI beside this text. The text of a brat pair is a note of its own."""
    if path.suffix != ".txt" or path.with_suffix(".ann").exists():
        return False
    return path.with_suffix(".xmi").exists() or path.with_suffix(".txt.xmi").exists()


def _advice_on_stray_file(error: OcpipeError) -> str:
    from ocpipe.pipeline.formats.tables.columns import MissingColumnError

    is_other_table = isinstance(error, MissingColumnError)
    return " If it holds no notes, give it as --metadata or move it out of the folder." if is_other_table else ""


def _notes_of_run(folder: Path) -> Path:
    """Returns the folder to read. A run holds each note once in every format, so one format must be chosen."""
    if not (folder / RUN_MARK).exists():
        return folder
    formats = [folder / name for name in ("xmi", "ctakes", "brat") if (folder / name).is_dir()]
    if len(formats) == 1:
        return formats[0]
    choices = " or ".join(map(str, formats)) or "one of its folders"
    raise OcpipeError(f"{folder} is the output of a run. Give {choices} as the input.")
