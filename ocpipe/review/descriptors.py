"""The parts of a pipeline that scoring and choosing need."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import compress

from ocpipe.components.frames import LexicalUnits
from ocpipe.components.frames.description import model_folder, read_description
from ocpipe.pipeline.descriptor import Descriptor, load_descriptor
from ocpipe.pipeline.errors import OcpipeError
from ocpipe.typesystem import own
from ocpipe.typesystem.declaration import short_name


def with_model(descriptor: str, model: str | None, settings: Sequence[str] = ()) -> Descriptor:
    if model:
        read_description(model_folder(model))  # so that a wrong folder is not reported as a wrong --set
        settings = [*settings, f"lexical_units.model={model}"]
    return load_descriptor(descriptor, settings)


def model_of(descriptor: Descriptor) -> str | None:
    annotators = (step.build() for step in descriptor.steps)
    return next((annotator.model for annotator in annotators if isinstance(annotator, LexicalUnits)), None)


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
