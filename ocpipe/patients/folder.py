"""Puts a whole summary in its folder. It replaces an earlier one, and nothing that a user wrote or corrected."""

import hashlib
import json
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from ocpipe.pipeline.errors import OcpipeError
from ocpipe.pipeline.version import __version__, check_format_version

FORMAT_VERSION = 1
PAGES = "summary"
MANIFEST = ".summary.json"
_DRAFT_PREFIX = ".summary-"
_PAGE_MARK = b'<meta name="generator" content="ocpipe'
_PAGE_HEAD = 1000
# Its input ends when the summary's process does, in whatever way.
_REMOVE_AT_EXIT = "import shutil, sys; sys.stdin.read(); shutil.rmtree(sys.argv[1], ignore_errors=True)"


@contextmanager
def draft_in(folder: Path) -> Iterator[Path]:
    """A private folder to write into. It holds note text, so a small process removes it even if this one is killed."""
    _remove_drafts(folder)
    with tempfile.TemporaryDirectory(prefix=_DRAFT_PREFIX, dir=folder) as name:
        draft = Path(name).resolve()
        command = [sys.executable, "-I", "-S", "-c", _REMOVE_AT_EXIT, str(draft)]
        with subprocess.Popen(command, stdin=subprocess.PIPE, start_new_session=True):
            yield draft


def check_nothing_is_lost(folder: Path, outputs: Iterable[str] = ()) -> None:
    """Users are likely to have a patients.csv of their own, or to have corrected ours."""
    written = _written_digests(folder)
    for path in _files(folder, _earlier_outputs(folder) | set(outputs)):
        name = path.relative_to(folder).as_posix()
        is_ours = _digest(path) == written[name] if name in written else _is_our_page(path)
        if is_ours or path.name.startswith("."):
            continue
        cause = "was changed after it was written" if name in written else "is not from an earlier summary"
        raise OcpipeError(f"{path} {cause}, and would be lost. Move it, or give another --output.")


def move_in(draft: Path, folder: Path, outputs: Iterable[str], facts: Mapping[str, object]) -> None:
    """All of an earlier summary goes, since it would contradict the new one. `facts` are kept in the manifest."""
    names = [name for name in outputs if (draft / name).exists()]
    check_nothing_is_lost(folder, names)
    files = (path for path in _files(draft, names) if path.suffix != ".html")
    digests = {path.relative_to(draft).as_posix(): _digest(path) for path in files}
    manifest = {"format_version": FORMAT_VERSION, "ocpipe": __version__, **facts, "sha256": digests}
    (draft / MANIFEST).write_text(json.dumps(manifest, indent=2, default=str), encoding="utf-8")
    _remove(folder, _earlier_outputs(folder) | set(names))
    for name in (MANIFEST, *names):
        (draft / name).chmod(0o700 if (draft / name).is_dir() else 0o600)
        (draft / name).replace(folder / name)


def remove_summary(folder: Path) -> bool:
    """Removes the folder's summary, and says whether it had one. Raises OcpipeError if a user has changed it."""
    _remove_drafts(folder)
    if not (folder / MANIFEST).exists():
        return False
    check_nothing_is_lost(folder)
    _remove(folder, {*_earlier_outputs(folder), MANIFEST})
    return True


def _remove_drafts(folder: Path) -> None:
    _remove(folder, [path.name for path in folder.glob(f"{_DRAFT_PREFIX}*/")])


def _remove(folder: Path, names: Iterable[str]) -> None:
    for path in (folder / name for name in names):
        if path.is_dir():
            shutil.rmtree(path)
        else:
            path.unlink(missing_ok=True)


def _files(folder: Path, names: Iterable[str]) -> Iterator[Path]:
    for name in sorted(names):
        yield from filter(Path.is_file, (folder / name, *sorted((folder / name).rglob("*"))))


def _earlier_outputs(folder: Path) -> set[str]:
    written = {name.partition("/")[0] for name in _written_digests(folder)}
    if (folder / PAGES / "index.html").is_file() and _is_our_page(folder / PAGES / "index.html"):
        written.add(PAGES)
    return {path.name for path in folder.glob("*") if path.name in written}


def _written_digests(folder: Path) -> dict[str, str]:
    try:
        manifest = json.loads((folder / MANIFEST).read_bytes())
        check_format_version(manifest["format_version"], FORMAT_VERSION, f"The summary in {folder}")
        return dict(manifest["sha256"])
    except (FileNotFoundError, ValueError, KeyError, TypeError):
        return {}


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _is_our_page(path: Path) -> bool:
    with path.open("rb") as file:
        return _PAGE_MARK in file.read(_PAGE_HEAD)
