"""Streams the resources of a FHIR file in JSON: one resource, a Bundle, or bulk NDJSON."""

import re
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from typing import IO, Any, NamedTuple

import ijson
import orjson

from ocpipe.pipeline.errors import OcpipeError
from ocpipe.pipeline.formats.hospital.content import MOST_BYTES
from ocpipe.pipeline.formats.hospital.streams import BYTES, open_text
from ocpipe.pipeline.text_files import decode

Resource = dict[str, Any]

_MOST_LEVELS = 100
_MOST_VALUES = 2_000_000
_CHUNK_CHARACTERS = 1 << 18
_TOO_LARGE = f"larger than the limit of {MOST_BYTES / 1e6:g} MB or {_MOST_VALUES:,} values"
_TWO_LINES_OF_OBJECTS = re.compile(r'\s*\{ ?"[^\r\n]*[\r\n]\s*\{')


class Entry(NamedTuple):
    """A resource, or else a `problem`. `bundle` numbers the file's Bundle that holds it, and is 0 outside one."""

    place: str
    resource: Resource
    bundle: int = 0
    full_url: str = ""
    problem: str | None = None


def read_entries(path: Path, encoding: str | None) -> Iterator[Entry]:
    """Yields the resources. A bad line of NDJSON fails alone; other damage raises OcpipeError where it is met."""
    with open_text(path, encoding) as text:
        start = text.read(_CHUNK_CHARACTERS)
        is_named_so = path.name.lower().removesuffix(".gz").endswith((".ndjson", ".jsonl"))
        if _TWO_LINES_OF_OBJECTS.match(start) or (is_named_so and re.match(r'\s*\{ ?"', start)):
            text.seek(0)
            yield from _entries_of_lines(text, text.encoding == BYTES, path)
            return
    with open_text(path, encoding, otherwise="utf-8") as text:
        yield from _entries_of_stream(text, path)


def _entries_of_lines(text: IO[str], is_bytes: bool, path: Path) -> Iterator[Entry]:
    for number, line in enumerate(iter(lambda: text.readline(MOST_BYTES + 1), ""), 1):
        place = f"{path}, line {number}"
        try:
            if len(line) > MOST_BYTES or line.count(",") + line.count("[") > _MOST_VALUES:
                while line and line[-1] not in "\r\n":
                    line = text.readline(_CHUNK_CHARACTERS)
                raise OcpipeError(f"The resource is {_TOO_LARGE}.")
            if not line.isspace():
                value = orjson.loads(decode(line.encode(BYTES)) if is_bytes and not line.isascii() else line)
                yield from _unbundled(Entry(place, value), number)
        except orjson.JSONDecodeError:
            yield Entry(place, {}, problem="The line is not whole JSON. NDJSON has one resource on each line.")
        except OcpipeError as error:
            yield Entry(place, {}, problem=str(error))


def _entries_of_stream(text: IO[str], path: Path) -> Iterator[Entry]:
    """Builds one resource at a time, so that a Bundle of any size fits in memory."""
    events = _Events(text, path)
    numbers = count(1)
    for event, _ in events:
        if event != "start_map":  # such as the brackets of a list of resources
            continue
        number = next(numbers)
        resource: Resource = {}
        for event, key in events:
            if event == "end_map":
                break
            if key == "entry" and resource.get("resourceType", "Bundle") == "Bundle":
                for at, item in enumerate(events.items(), 1):
                    yield from _unbundled(_entry_of_bundle(item, f"{path}, entry {at}", number), number)
            else:
                resource[key] = events.value(*next(events))
        yield from _unbundled(Entry(str(path) if number == 1 else f"{path}, resource {number}", resource), number)
        events.begin_resource()


def _unbundled(entry: Entry, bundle: int) -> Iterator[Entry]:
    waiting = [entry]
    while waiting:
        entry = waiting.pop()
        if not (isinstance(entry.resource, dict) and isinstance(entry.resource.get("resourceType"), str)):
            yield Entry(entry.place, {}, problem="This is no FHIR resource: it has no resourceType.")
        elif entry.resource["resourceType"] != "Bundle":
            yield entry
        elif isinstance(items := entry.resource.get("entry", []), list):
            entries = [_entry_of_bundle(item, f"{entry.place}, entry {at}", bundle) for at, item in enumerate(items, 1)]
            waiting += reversed(entries)
        else:
            yield Entry(entry.place, {}, problem="The Bundle's entry is not a list.")


def _entry_of_bundle(item: Any, place: str, bundle: int) -> Entry:
    """Returns a Bundle's entry. A request to delete a resource is given as that resource, entered in error."""
    match item:
        case {"request": {"method": "DELETE", "url": str(url)}} if "/" in url:
            resource_type, resource_id = url.partition("/_history")[0].split("/")[-2:]
            return Entry(
                place, {"resourceType": resource_type, "id": resource_id, "status": "entered-in-error"}, bundle
            )
        case {"resource": resource}:
            return Entry(place, resource, bundle, str(item.get("fullUrl", "")))
    return Entry(place, {"resourceType": "Bundle"} if isinstance(item, dict) else {}, bundle)


class _Events:
    """The parser's events, under limits on the size and nesting of each resource."""

    def __init__(self, text: IO[str], path: Path) -> None:
        self._path = path
        self._characters = self._values = 0
        self._events = self._parse(text)

    def __iter__(self) -> Iterator[tuple[str, Any]]:
        return self._events

    def __next__(self) -> tuple[str, Any]:
        return next(self._events)

    def begin_resource(self) -> None:
        self._characters = self._values = 0

    def items(self) -> Iterator[Any]:
        """Yields the values of the list that comes next."""
        if next(self)[0] != "start_array":
            raise OcpipeError(f"{self._path}: The Bundle's entry is not a list.")
        for event, value in self._events:
            if event == "end_array":
                return
            yield self.value(event, value)
            self.begin_resource()

    def value(self, event: str, value: Any, depth: int = 0) -> Any:
        """Returns the whole value that begins with this event."""
        if depth > _MOST_LEVELS:
            raise OcpipeError(f"{self._path} is nested deeper than the limit of {_MOST_LEVELS} levels.")
        if event == "start_array":
            items = iter(self._events.__next__, ("end_array", None))
            return [self.value(event, value, depth + 1) for event, value in items]
        if event == "start_map":
            keys = iter(self._events.__next__, ("end_map", None))
            return {key: self.value(*next(self._events), depth + 1) for _, key in keys}
        return value

    def _parse(self, text: IO[str]) -> Iterator[tuple[str, Any]]:
        events = ijson.sendable_list()
        parser = ijson.basic_parse_coro(events, multiple_values=True, use_float=True)
        size, is_damaged = _CHUNK_CHARACTERS, False
        while size:
            chunk = text.read(size)
            try:
                parser.send(chunk.encode()) if chunk else parser.close()
            except (ijson.JSONError, UnicodeError):  # its message quotes the text
                is_damaged = True
            self._characters += len(chunk)
            self._values += len(events)
            if self._characters > MOST_BYTES + size or self._values > _MOST_VALUES:
                raise OcpipeError(f"{self._path} has a resource that is {_TOO_LARGE}.")
            yield from events
            if is_damaged:
                raise OcpipeError(f"{self._path} is not whole JSON: it is damaged or cut short. Export it again.")
            # The parser scans an unfinished string again with each chunk, so the chunks grow while one lasts.
            size = 0 if not chunk else _CHUNK_CHARACTERS if events else min(2 * size, 16 * _CHUNK_CHARACTERS)
            events.clear()
