"""The parts of a pipeline that training, scoring and choosing need."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from itertools import compress

from ocpipe.components.frames import Events, LexicalUnits
from ocpipe.components.frames.description import event_model, model_folder, read_description
from ocpipe.components.frames.training.examples import Annotate
from ocpipe.pipeline.descriptor import Descriptor, load_descriptor
from ocpipe.pipeline.errors import OcpipeError
from ocpipe.pipeline.pipeline import Pipeline
from ocpipe.typesystem import ctakes, own
from ocpipe.typesystem.declaration import short_name
from ocpipe.typesystem.frame_kinds import EVENTS, FRAMES, FrameKind


def with_model(descriptor: str, model: str | None, settings: Sequence[str] = ()) -> Descriptor:
    if model:
        # A wrong folder is refused here, so that it is not reported as a wrong --set.
        annotator = LexicalUnits if FRAMES in read_description(model_folder(model)).tasks else Events
        settings = [*settings, f"{annotator.name}.model={model}"]
    return load_descriptor(descriptor, settings)


def model_of(descriptor: Descriptor, kind: FrameKind) -> str | None:
    """Returns the model that finds this kind in the pipeline."""
    for annotator in (step.build() for step in descriptor.steps):
        if isinstance(annotator, LexicalUnits) and kind == FRAMES:
            return annotator.model
        if isinstance(annotator, Events) and kind == EVENTS:
            return event_model(annotator.model)
    return None


def annotators_before(descriptor: Descriptor) -> Annotate:
    """Returns a function that prepares notes for the tagger of a kind, as the pipeline does."""

    @cache
    def pipeline(kind: FrameKind) -> Pipeline:
        if kind == FRAMES:
            return Pipeline(up_to(descriptor, ctakes.SENTENCE))
        return Pipeline(replace(descriptor, steps=up_to(descriptor, kind.frame_type).steps[:-1]))

    return lambda kind, documents: pipeline(kind).pipe(documents)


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
