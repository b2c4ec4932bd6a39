"""Finds annotators: built-in ones, entry points of the group `ocpipe.annotators`, and `module:Class`."""

import importlib
import pkgutil
from functools import cache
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
    return sorted({*built_in_annotators(), *_plug_ins()})


def find_annotator(name: str) -> type[Annotator]:
    if name in built_in_annotators():
        return built_in_annotators()[name]
    reference = name if ":" in name else _plug_ins().get(name)
    if reference is None:
        raise OcpipeError(f"there is no annotator '{name}'. {suggest(name, annotator_names())}")
    try:
        found: type[Annotator] = pkgutil.resolve_name(reference)
    except Exception as error:
        raise OcpipeError(f"'{reference}' cannot be imported: {type(error).__name__}: {error}.") from None
    if not _is_annotator(found):
        raise OcpipeError(f"'{reference}' must be a subclass of ocpipe.Annotator with a `name`.")
    return found


def _plug_ins() -> dict[str, str]:
    from importlib.metadata import entry_points

    return {point.name: point.value for point in entry_points(group=ENTRY_POINT_GROUP)}


def _is_annotator(member: Any) -> bool:
    return isinstance(member, type) and issubclass(member, Annotator) and hasattr(member, "name")
