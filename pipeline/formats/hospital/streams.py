"""Opens a file of many messages or resources, which may be gzipped, for reading as a stream."""

import codecs
import io
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ocpipe.pipeline.errors import OcpipeError
from ocpipe.pipeline.formats.tables.lines import open_bytes
from ocpipe.pipeline.text_files import stated_encoding

BYTES = "latin-1"


@contextmanager
def open_text(path: Path, encoding: str | None, otherwise: str = BYTES) -> Iterator[io.TextIOWrapper]:
    """Opens the file by its byte order mark, or else `encoding`. In BYTES, each message is still to be decoded."""
    with open_bytes(path) as file:
        name = stated_encoding(file.read(4), codecs.lookup(encoding).name if encoding else otherwise)
        file.seek(0)
        try:
            with io.TextIOWrapper(file, name, newline="") as text:
                yield text
        except UnicodeError:
            raise OcpipeError(f"{path} is not in {name} throughout. Give the right --encoding.") from None
