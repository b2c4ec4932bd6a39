"""Which schema a model is trained for, and how labels and other schemas differ from it."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from ocpipe.components.frames.passage import Frame
from ocpipe.pipeline.errors import OcpipeError
from ocpipe.pipeline.formats.brat.configuration import find_configuration, read_schema
from ocpipe.pipeline.schema_files import load_schema
from ocpipe.typesystem.schema import FrameSchema

_MOST_NAMED = 20


def named_schema(name: str) -> FrameSchema:
    return read_schema(Path(name)) if name.lower().endswith(".conf") else load_schema(name)


def schema_of_labels(sources: Iterable[Path], frames: Sequence[Frame], known: FrameSchema) -> FrameSchema:
    """That of the sources' annotation.conf files, or else `known`.

    Refuses names that it has no place for, since the user has not asked to leave any out.
    """
    # The search goes upward, so it finds that of a run as well as that of a brat folder.
    configurations = filter(None, (find_configuration(source / "brat") for source in sources if source.is_dir()))
    roles: dict[str, tuple[str, ...]] = {}
    for configuration in configurations:
        for name, listed in read_schema(configuration).frames.items():
            roles[name] = tuple(dict.fromkeys(roles.get(name, ()) + listed))
    lexical_units = {name: units for name, units in known.lexical_units.items() if name in roles}
    schema = FrameSchema(roles, lexical_units) if roles else known
    unknown = {frame.frame for frame in frames} - set(schema.frames)
    unknown |= {element.role for frame in frames for element in frame.elements} - set(schema.roles)
    if unknown:
        raise OcpipeError(
            f"The labels have frames or roles that the schema lacks: {', '.join(sorted(unknown)[:_MOST_NAMED])}. Give "
            "--schema a YAML file or an annotation.conf that has them, or --schema cancer to leave them out."
        )
    return schema


def outside_schema(frame: Frame, schema: FrameSchema) -> list[str]:
    """Such as "DRUG", or "DOSE of DRUG" for each element that the schema has no place for."""
    return _lacking(frame.frame, (element.role for element in frame.elements), schema)


def describe_changes(old: FrameSchema, new: FrameSchema, frames: Iterable[Frame]) -> Iterator[str]:
    """What a model gains and loses with its new schema."""
    cases = Counter(label for frame in frames for label in outside_schema(frame, old))
    if gained := _only_in(new, old):
        yield f"New to the model, with their labels: {', '.join(f'{label} ({cases[label]:,})' for label in gained)}."
    if lost := _only_in(old, new):
        yield f"The schema lacks these, so the model will no longer find them: {', '.join(lost)}."


def _only_in(schema: FrameSchema, other: FrameSchema) -> list[str]:
    return [label for frame, roles in schema.frames.items() for label in _lacking(frame, roles, other)]


def _lacking(frame: str, roles: Iterable[str], schema: FrameSchema) -> list[str]:
    if frame not in schema.frames:
        return [frame]
    return [f"{role} of {frame}" for role in roles if not schema.allows(frame, role)]
