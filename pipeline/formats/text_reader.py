"""Reads a note from a .txt file."""

import re
from collections.abc import Iterator
from pathlib import Path

from ocpipe.pipeline.errors import OcpipeError
from ocpipe.pipeline.formats.reader import Reader
from ocpipe.pipeline.note import MAX_NOTE_CHARACTERS, Note
from ocpipe.pipeline.text_files import read_text

_CONTROL = re.compile("[\x00-\x08\x0e-\x1f]")
_WRAPPED_DOCUMENTS = {"%PDF-": "PDF", "{\\rtf": "RTF", "PK\x03\x04": "a ZIP or Word file"}


class TextReader(Reader):
    rank = 90

    def claims(self, path: Path) -> bool:
        return path.suffix.lower() in (".txt", ".text")

    def read(self, path: Path, path_id: str) -> Iterator[Note]:
        text = read_text(path, 2 * MAX_NOTE_CHARACTERS, self.options.encoding)
        _refuse_binary(text, path)
        yield Note(path_id, text, origin=str(path))


def _refuse_binary(text: str, path: Path) -> None:
    for start, kind in _WRAPPED_DOCUMENTS.items():
        if text.startswith(start):
            raise OcpipeError(f"{path} is {kind}, not plain text. Save it as text first.")
    # Real notes hold a stray control character or a few; random bytes hold one in ten, and as few spaces.
    sample = text[:4096]
    controls = len(_CONTROL.findall(sample))
    if controls > 4 and controls > len(sample) / 20 and controls > 3 * sample.count(" "):
        raise OcpipeError(f"{path} is not text. If it is UTF-16 without a byte order mark, give --encoding utf-16-le.")


READER = TextReader
