"""Puts output files in place, whole or not at all, and never over a person's corrections."""

import hashlib
import os
import shutil
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import cache
from itertools import groupby
from operator import itemgetter
from pathlib import Path

from ocpipe.pipeline.formats import find_writer, format_names
from ocpipe.pipeline.inputs import RUN_MARK
from ocpipe.pipeline.run.ledger import SHARED, Ledger, LedgerReader

# From a path below the run's folder to the content, or to a finished file that holds it.
Files = Mapping[str, bytes | Path]

_KEPT = "Kept as it was, since a person has changed it: a file in {}/"
_writer_of = cache(find_writer)


class Placement:
    """Writes and removes a run's files. The owner of a file is a note's number in the ledger, or SHARED."""

    def __init__(self, folder: Path, ledger: Ledger, notices: Counter[str]) -> None:
        self._folder = folder
        self._ledger = ledger
        self._notices = notices
        self._scratch = folder / RUN_MARK / "scratch"
        shutil.rmtree(self._scratch, ignore_errors=True)
        self._scratch.mkdir()
        self._edited_by_people: dict[str, bool] = {}

    def is_whole(self, note: int, thorough: bool) -> bool:
        """Tells whether the note has all its files. `thorough` also reads them, except those that people edit."""
        for path, digest in self._ledger.files(note):
            try:
                size = os.stat(f"{self._folder}/{path}").st_size  # noqa: PTH116 - a Path for each file costs too much
            except FileNotFoundError:
                return False
            if (thorough or not size) and not self._is_guarded(path) and digest_of(self._folder / path) != digest:
                return False
        return True

    def replace(self, files_by_owner: Mapping[int, Files]) -> None:
        """Makes these the only files of each owner.

        A file is in the ledger before it is on the disk, so that ocpipe knows it for its own after any stop.
        """
        digests = {o: {(path, digest_of(new)) for path, new in files.items()} for o, files in files_by_owner.items()}
        for owner, new in digests.items():
            self._ledger.add_files(owner, new)
        self._ledger.commit()
        for owner, files in files_by_owner.items():
            ours = self._ledger.files(owner)
            kept = self._kept(ours, together=owner != SHARED)
            for path, content in files.items():
                if path not in kept:
                    self.write(path, content)
            outdated = ours - digests[owner]
            for path in {path for path, _ in outdated} - files.keys() - kept:
                self.remove_file(path)
            self._ledger.delete_files(owner, outdated)

    def remove(self, owner: int) -> None:
        """Removes the owner's files, even those that a person has changed."""
        files = self._ledger.files(owner)
        for path, _ in files:
            self.remove_file(path)
        self._ledger.delete_files(owner, files)

    def write(self, path: str, content: bytes | Path) -> None:
        finished = content if isinstance(content, Path) else self._scratch / "file"
        if isinstance(content, bytes):
            finished.write_bytes(content)
        try:
            finished.replace(f"{self._folder}/{path}")
        except FileNotFoundError:
            (self._folder / path).parent.mkdir(parents=True, exist_ok=True)
            finished.replace(self._folder / path)

    @contextmanager
    def shared_files(self) -> Iterator[Path]:
        """Yields an empty folder. What is written there replaces the run's shared files."""
        staging = self._scratch / "shared"
        staging.mkdir()
        try:
            yield staging
            files = [path for path in sorted(staging.rglob("*")) if path.is_file()]
            self.replace({SHARED: {path.relative_to(staging).as_posix(): path for path in files}})
            self._ledger.commit()
        finally:
            shutil.rmtree(staging)

    def _kept(self, ours: set[tuple[str, bytes]], together: bool) -> set[str]:
        """Returns the files that a person has changed. With `together`, a changed .ann keeps its .txt too."""
        kept: set[str] = set()
        guarded = {path for path, _ in ours if self._is_guarded(path)}
        for path in guarded:
            if (self._folder / path).exists() and (path, _normalized_digest(self._folder, path)) not in ours:
                self._notices[_KEPT.format(path.partition("/")[0])] += 1
                kept |= guarded if together else {path}
        return kept

    def _is_guarded(self, path: str) -> bool:
        name = path.partition("/")[0]
        if name not in self._edited_by_people:
            self._edited_by_people[name] = name in format_names() and find_writer(name).edited_by_people
        return self._edited_by_people[name]

    def remove_file(self, path: str) -> None:
        (self._folder / path).unlink(missing_ok=True)
        with suppress(OSError):  # the folder holds more
            for parent in Path(path).parents[:-1]:
                (self._folder / parent).rmdir()


def edited_file(ledger: LedgerReader, folder: Path, formats: Iterable[str]) -> str | None:
    """Returns a file of a finished run that a person has changed since, as a path below the folder."""
    for name in (name for name in formats if find_writer(name).edited_by_people):
        for path, files in groupby(ledger.files_of_format(name), itemgetter(0)):
            if (folder / path).exists() and (path, _normalized_digest(folder, path)) not in files:
                return str(path)
    return None


def _normalized_digest(folder: Path, path: str) -> bytes:
    """Returns a digest that does not change when a program merely opens the file and saves it again."""
    return digest_of(_writer_of(path.partition("/")[0]).normalized(Path(path).suffix, (folder / path).read_bytes()))


def digest_of(content: bytes | Path) -> bytes:
    if isinstance(content, bytes):
        return hashlib.sha256(content).digest()[:8]
    with content.open("rb") as file:
        return hashlib.file_digest(file, "sha256").digest()[:8]
