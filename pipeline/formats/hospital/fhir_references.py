"""Finds the resource that a FHIR reference names, in the input itself. Nothing is ever fetched."""

import sqlite3
import weakref
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

import orjson

from ocpipe.pipeline.errors import OcpipeError
from ocpipe.pipeline.formats.documents.kinds import Kind
from ocpipe.pipeline.formats.hospital.fhir_files import Entry, Resource, read_entries
from ocpipe.pipeline.formats.hospital_reader import kind_of_file

_KEPT_WHOLE = ("Observation", "Binary")
_KEPT_BY_NAME = ("Patient", "DocumentReference")


def relative(reference: str) -> str:
    """Returns "Patient/7" for "https://host/fhir/Patient/7/_history/2"."""
    return "/".join(reference.partition("/_history/")[0].split("/")[-2:])


def identifier_key(identifier: Resource) -> str:
    return f"{identifier.get('system', '')}|{identifier.get('value', '')}"


class References:
    """Indexes a Bundle's file, or a folder's resources outside Bundles, when a reference first needs it.

    The index is a nameless database, which moves to a temporary file as it grows, so memory stays flat.
    """

    def __init__(self, encoding: str | None) -> None:
        self._encoding = encoding
        self._database = sqlite3.connect("", check_same_thread=False)
        weakref.finalize(self, self._database.close)
        self._database.execute("CREATE TABLE resources (area, bundle, key, json, PRIMARY KEY (area, bundle, key))")
        self._indexed: dict[str, Path] = {}  # by area: the file, and the folder

    def find(self, reference: str, entry: Entry, path: Path) -> Resource | None:
        """Looks in the resource itself, then in its Bundle, then among the files beside it."""
        if reference.startswith("#"):
            contained: list[Resource] = entry.resource.get("contained", [])
            return next((resource for resource in contained if resource.get("id") == reference[1:]), None)
        if entry.bundle:
            if self._indexed.get("file") != path:
                self._index("file", path, (item for item in read_entries(path, self._encoding) if item.bundle))
            if found := self._look_up("file", entry.bundle, reference):
                return found
        if self._indexed.get("folder") != path.parent:
            self._index("folder", path.parent, self._loose_entries(path.parent))
        return self._look_up("folder", 0, reference)

    def _look_up(self, area: str, bundle: int, reference: str) -> Resource | None:
        query = "SELECT json FROM resources WHERE area = ? AND bundle = ? AND key IN (?, ?) ORDER BY key != ?"
        found = self._database.execute(query, (area, bundle, reference, relative(reference), reference)).fetchone()
        return orjson.loads(found[0]) if found else None

    def _index(self, area: str, place: Path, entries: Iterable[Entry]) -> None:
        self._indexed.pop(area, None)
        self._database.execute("DELETE FROM resources WHERE area = ?", [area])
        rows = ((area, entry.bundle, key, json) for entry in entries for key, json in _rows(entry))
        with suppress(OcpipeError):  # the damage is reported where the file's own notes are read
            self._database.executemany("INSERT OR REPLACE INTO resources VALUES (?, ?, ?, ?)", rows)
        self._indexed[area] = place

    def _loose_entries(self, folder: Path) -> Iterator[Entry]:
        """Yields the folder's resources outside Bundles, in which an id such as "1" may be only local."""
        for path in sorted(folder.iterdir()):
            with suppress(OcpipeError, OSError):
                if path.is_file() and not path.name.startswith(".") and kind_of_file(path) is Kind.FHIR:
                    for entry in read_entries(path, self._encoding):
                        if entry.bundle:
                            break
                        yield entry


def _rows(entry: Entry) -> Iterator[tuple[str, bytes]]:
    resource, resource_type = entry.resource, entry.resource.get("resourceType")
    keys = [entry.full_url, f"{resource_type}/{resource.get('id')}"]
    if resource_type in _KEPT_BY_NAME:
        identifiers = resource.get("identifier")
        identifiers = [resource.get("masterIdentifier"), *(identifiers if isinstance(identifiers, list) else ())]
        keys += [identifier_key(item) for item in identifiers if isinstance(item, dict)]
        resource = {
            key: resource[key] for key in ("resourceType", "id", "identifier", "masterIdentifier") if key in resource
        }
    elif resource_type not in _KEPT_WHOLE:
        return
    with suppress(orjson.JSONEncodeError):  # nested too deeply to be FHIR
        json = orjson.dumps(resource)
        yield from ((key, json) for key in keys if key)
