"""Readers and writers, a module for each, found by its name."""

import importlib
import pkgutil
from operator import attrgetter

from ocpipe.pipeline.errors import OcpipeError, suggest
from ocpipe.pipeline.formats.reader import Reader
from ocpipe.pipeline.formats.writer import Writer


def format_names() -> list[str]:
    return _names_ending("_writer")


def find_writer(name: str) -> type[Writer]:
    if name not in format_names():
        raise OcpipeError(f"There is no format '{name}'. {suggest(name, format_names())}")
    writer: type[Writer] = importlib.import_module(f"{__name__}.{name}_writer").WRITER
    return writer


def all_readers() -> list[type[Reader]]:
    readers = [importlib.import_module(f"{__name__}.{name}_reader").READER for name in _names_ending("_reader")]
    return sorted(readers, key=attrgetter("rank"))


def _names_ending(suffix: str) -> list[str]:
    return sorted(m.name.removesuffix(suffix) for m in pkgutil.iter_modules(__path__) if m.name.endswith(suffix))
