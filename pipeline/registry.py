"""Finds annotators: built-in ones, entry points of the group `ocpipe.annotators`, and `module:Class`."""

import importlib
import pkgutil
import sys
from functools import cache
from pathlib import Path
from typing import Any

from ocpipe.pipeline.annotator import Annotator
from ocpipe.pipeline.errors import OcpipeError, suggest

ENTRY_POINT_GROUP = "ocpipe.annotators"


@cache
def built_in_annotators() -> dict[str, type[Annotator]]:
    package = importlib.import_module("ocpipe.components")
    found = {}
    for module in pkgutil.iter_modules(package.__path__, "ocpipe.components."):
        for member in vars(importlib.import_module(module.name)).values():
            if _is_annotator(member):
                found[member.name] = member
    return found


def annotator_names() -> list[str]:
    return sorted({*built_in_annotators(), *_entry_points()})


def find_annotator(name: str, folder: Path | None = None) -> type[Annotator]:
    """Returns an annotator by its name. The module of `module:Class` may be installed, or lie in `folder`."""
    if name in built_in_annotators():
        return built_in_annotators()[name]
    if ":" in name:
        if folder and str(folder) not in sys.path:
            sys.path.append(str(folder))
        return _imported(name.replace(".py:", ":"))
    if reference := _entry_points().get(name):
        return _imported(reference)
    choices = "" if "." in name else f" {suggest(name, annotator_names())}"
    raise OcpipeError(f"there is no annotator '{name}'.{choices} Write one of your own as module:Class.")


def _imported(reference: str) -> type[Annotator]:
    try:
        found: type[Annotator] = pkgutil.resolve_name(reference)
    except Exception as error:
        raise OcpipeError(f"'{reference}' cannot be imported: {type(error).__name__}: {error}.") from None
    if not _is_annotator(found):
        raise OcpipeError(f"'{reference}' must be a subclass of ocpipe.Annotator with a `name`.")
    return found


def _entry_points() -> dict[str, str]:
    from importlib.metadata import entry_points

    return {point.name: point.value for point in entry_points(group=ENTRY_POINT_GROUP)}


def _is_annotator(member: Any) -> bool:
    return isinstance(member, type) and issubclass(member, Annotator) and hasattr(member, "name")
