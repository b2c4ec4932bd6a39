"""Searches every byte of a folder, also inside its compressed ledger entries and Parquet pages."""

import re

import pyarrow.parquet
import zstandard

_ZSTANDARD_FRAME = re.compile(re.escape(zstandard.FRAME_HEADER))


def _contents(path):
    data = path.read_bytes()
    yield data
    if path.suffix == ".parquet":
        yield str(pyarrow.parquet.read_table(path).to_pylist()).encode()
    for frame in _ZSTANDARD_FRAME.finditer(data):  # those of deleted rows too
        try:
            yield zstandard.ZstdDecompressor().decompressobj().decompress(data[frame.start() :])
        except zstandard.ZstdError:
            continue


def files_with(folder, *words):
    """The files and folders that hold any of the words, or are named after one."""
    pattern = re.compile("|".join(map(re.escape, words)).encode(), re.IGNORECASE)
    named = ((path.relative_to(folder).as_posix(), path) for path in sorted(folder.rglob("*")))
    return [
        name
        for name, path in named
        if pattern.search(name.encode()) or (path.is_file() and any(map(pattern.search, _contents(path))))
    ]
