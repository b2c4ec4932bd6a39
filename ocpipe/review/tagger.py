"""The part of a pipeline that finds frames."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import compress

from ocpipe.pipeline.descriptor import Descriptor, load_descriptor
from ocpipe.pipeline.errors import OcpipeError
from ocpipe.typesystem import own
from ocpipe.typesystem.declaration import short_name


def with_model(descriptor: str, model: str | None, settings: Sequence[str] = ()) -> Descriptor:
    return load_descriptor(descriptor, [*settings, *([f"lexical_units.model={model}"] if model else [])])


def up_to(descriptor: Descriptor, type_name: str) -> Descriptor:
    """Without the steps after the last one that adds the type."""
    adding = [number for number, step in enumerate(descriptor.steps) if type_name in step.build().adds]
    if not adding:
        raise OcpipeError(f"{descriptor.files[-1]} has no annotator that adds {short_name(type_name)}.")
    return replace(descriptor, steps=descriptor.steps[: adding[-1] + 1])


def without_triggers(descriptor: Descriptor) -> Descriptor:
    """For documents that come with their triggers."""
    added = [step.build().adds for step in descriptor.steps]
    kept = (own.FRAME not in types or own.FRAME_ELEMENT in types for types in added)
    return replace(descriptor, steps=tuple(compress(descriptor.steps, kept)))
