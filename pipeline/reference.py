"""Describes annotators from their declarations, for `ocpipe components` and the reference page."""

import inspect

from ocpipe.pipeline.annotator import Annotator
from ocpipe.pipeline.parameters import Parameter, parameters_of
from ocpipe.typesystem.declaration import short_name


def summary_of(annotator: type[Annotator]) -> str:
    return (inspect.getdoc(annotator) or "").partition("\n")[0]


def describe(annotator: type[Annotator]) -> str:
    """Describes an annotator in Markdown that also reads well in a terminal."""
    lines = [f"## {annotator.name}", "", inspect.getdoc(annotator) or "", ""]
    for title, types in (("Needs", annotator.needs), ("Adds", annotator.adds)):
        lines.append(f"- {title}: {', '.join(map(short_name, types)) or 'no type'}")
    lines += [
        f"- `{name}` ({parameter.expects}; {_default(parameter)}): {parameter.help}"
        for name, parameter in parameters_of(annotator).items()
    ]
    return "\n".join(lines) + "\n"


def show_value(value: object) -> str:
    """Returns a value as it would be written in a descriptor."""
    if isinstance(value, tuple | list):
        return f"[{', '.join(map(show_value, value))}]"
    return {None: "null", True: "true", False: "false"}[value] if isinstance(value, bool | None) else str(value)


def _default(parameter: Parameter) -> str:
    if parameter.follows:
        return f"by default as `{parameter.follows}`"
    return "required" if parameter.required else f"default `{show_value(parameter.default)}`"
