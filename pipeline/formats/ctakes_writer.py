"""Writes `NOTE_ID.xmi` for stock cTAKES, whose readers refuse any type or feature that they do not know."""

from collections.abc import Container
from typing import Any

from ocpipe.pipeline.document import Document
from ocpipe.pipeline.formats.writer import Rendered, Writer
from ocpipe.pipeline.formats.xmi.core_form import REPLACED_TYPES, to_core
from ocpipe.pipeline.formats.xmi.ctakes_types import core_name, core_typesystem
from ocpipe.pipeline.formats.xmi.serializer import serialize
from ocpipe.typesystem import own
from ocpipe.typesystem.declaration import short_name


class CtakesWriter(Writer):
    def render(self, document: Document) -> Rendered:
        foreign = sorted(
            name
            for view in document.cas.views
            for name, index in view.type_index.items()
            if index and not name.startswith(own.PREFIX) and not core_typesystem().contains_type(name, True)
        )
        for name in foreign:
            nearest = core_name(document.cas.typesystem.get_type(name))
            fate = f"is written as {short_name(nearest)}" if nearest else "is left out"
            document.notices.append(f"Format ctakes: {name} is not a core type, and {fate}")
        return Rendered({".xmi": serialize(document.cas, to_core(document), _narrow)})


def _narrow(uima_type: Any) -> tuple[str, Container[str]] | None:
    """Returns the nearest core type with its features, or None for what `to_core` stands in for."""
    core, name = core_typesystem(), core_name(uima_type)
    replaced = uima_type.name.startswith(own.PREFIX) or name in REPLACED_TYPES
    if (replaced and uima_type.typesystem is not core) or not name:
        return None
    return name, {feature.name for feature in core.get_type(name).all_features}


WRITER = CtakesWriter
