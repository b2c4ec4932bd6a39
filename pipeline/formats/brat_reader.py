"""Reads brat pairs: NAME.txt and NAME.ann, with the NAME.meta that ocpipe's export puts beside them."""

from collections import Counter
from collections.abc import Iterator
from functools import lru_cache, partial
from pathlib import Path

from ocpipe.pipeline.errors import OcpipeError
from ocpipe.pipeline.formats.brat import configuration, side_file
from ocpipe.pipeline.formats.brat.documents import BOM, load_document
from ocpipe.pipeline.formats.brat.standoff import encode
from ocpipe.pipeline.formats.reader import Reader, ReadOptions
from ocpipe.pipeline.formats.stored_id import choose_id
from ocpipe.pipeline.note import MAX_NOTE_CHARACTERS, Note
from ocpipe.pipeline.text_files import decode, read_bytes, read_text

MAX_BYTES = 100_000_000
_CONFIGURATION = {configuration.FILE_NAME, "visual.conf", "tools.conf", "kb_shortcuts.conf"}


class BratReader(Reader):
    rank = 8  # a note with an .ann file is text, whatever it looks like

    def __init__(self, options: ReadOptions, notices: Counter[str]) -> None:
        super().__init__(options, notices)
        self._configuration_of = lru_cache(maxsize=256)(configuration.configuration_of)
        self._half_seen: set[Path] = set()

    def claims(self, path: Path) -> bool:
        suffix = path.suffix.lower()
        if suffix in (".txt", side_file.EXTENSION):
            return _beside(path, ".ann") is not None
        return suffix == ".ann" or path.name in _CONFIGURATION

    def read(self, path: Path, path_id: str) -> Iterator[Note]:
        if path.suffix.lower() not in (".ann", ".txt"):
            return
        # Either file of a pair may be named alone, so the note comes with whichever is met first.
        ann = _beside(path, ".ann") or path
        if ann in self._half_seen:
            self._half_seen.remove(ann)
            return
        self._half_seen.add(ann)
        data = read_bytes(self._text_file(ann), 2 * MAX_NOTE_CHARACTERS)
        text = (BOM if data.startswith(BOM.encode()) else "") + decode(data, self.options.encoding)
        annotations = encode(read_text(ann, MAX_BYTES, self.options.encoding))
        side, note_id = b"\n", path_id
        if side_path := _beside(ann, side_file.EXTENSION):
            try:
                parsed = side_file.SideFile.from_bytes(read_bytes(side_path, MAX_BYTES))
            except OcpipeError as error:
                raise OcpipeError(f"{side_path}: {error}") from None
            side, note_id = parsed.to_bytes(), choose_id(parsed.note_id, ann, path_id)
        load = partial(load_document, configuration=self._configuration_of(ann.parent))
        yield Note(note_id, text, origin=str(ann), payload=side + annotations, load=load)

    def _text_file(self, ann: Path) -> Path:
        """Returns the text's file. A second annotation of a text, such as NAME-second.ann, may share NAME.txt."""
        if text := _beside(ann, ".txt"):
            return text
        stem = ann.stem
        while stem := stem.rpartition("-")[0]:
            if (text := ann.with_name(f"{stem}.txt")).is_file() and ann.stat().st_size:
                self.notices["Read a NAME-SUFFIX.ann that has no .txt file with the text of NAME.txt"] += 1
                return text
        raise OcpipeError(f"{ann} has no .txt file beside it.")


def _beside(path: Path, suffix: str) -> Path | None:
    if path.suffix.lower() == suffix:
        return path
    return next((other for other in map(path.with_suffix, (suffix, suffix.upper())) if other.is_file()), None)


READER = BratReader
