"""Checks the value given for an annotator's parameter against its declaration."""

import dataclasses
import types
import typing
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from ocpipe.pipeline.annotator import Annotator
from ocpipe.pipeline.errors import OcpipeError, suggest

_KIND_NAMES = {bool: "true or false", int: "a whole number", float: "a number", str: "text", Path: "a path"}
_UNIONS = (typing.Union, types.UnionType)
_BOOLEANS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


@dataclass(frozen=True)
class Parameter:
    name: str
    kind: Any
    default: Any
    help: str = ""
    built_in: typing.Sequence[str] | None = None
    follows: str | None = None

    @property
    def required(self) -> bool:
        return self.default is dataclasses.MISSING

    @property
    def expects(self) -> str:
        return _describe(self.kind)

    def convert(self, value: Any, folder: Path) -> Any:
        """Returns the value as the annotator takes it, with paths starting at `folder`. Raises OcpipeError."""
        return self._convert(value, self.kind, folder)

    def paths(self, value: Any) -> list[Path]:
        """Returns the files and folders that a converted value names."""
        values = value if isinstance(value, tuple | list) else [value]
        may_be_path = (str, Path) if self.built_in is not None else Path
        return [Path(item) for item in values if isinstance(item, may_be_path) and Path(item).is_absolute()]

    def _convert(self, value: Any, kind: Any, folder: Path) -> Any:
        origin, arguments = typing.get_origin(kind), typing.get_args(kind)
        if origin in _UNIONS:
            return self._convert_to_any(value, arguments, folder)
        if origin in (tuple, list):
            return origin(self._convert(item, arguments[0], folder) for item in _items(value, folder))
        if origin is Literal:
            return _choice(value, arguments)
        if kind not in _KIND_NAMES:
            return value
        converted = _scalar(value, kind)
        is_located = kind is Path or self.built_in is not None
        if converted is None or (is_located and value == ""):
            raise OcpipeError(f"it must be {self.expects}, but is {'empty' if value in (None, '') else repr(value)}.")
        return self._locate(converted, folder) if is_located else converted

    def _convert_to_any(self, value: Any, kinds: tuple[Any, ...], folder: Path) -> Any:
        if types.NoneType in kinds and value in (None, "null"):
            return None
        *others, last = (kind for kind in kinds if kind is not types.NoneType)
        for other in others:
            with suppress(OcpipeError):
                return self._convert(value, other, folder)
        return self._convert(value, last, folder)

    def _locate(self, value: str | Path, folder: Path) -> str | Path:
        if isinstance(value, str) and value in (self.built_in or ()):
            return value
        path = folder / Path(value).expanduser()
        if _exists(path):
            return path.resolve() if isinstance(value, Path) else str(path.resolve())
        if isinstance(value, str) and not self.built_in:
            return value
        names = f" Nor is it built in. {suggest(str(value), self.built_in)}" if self.built_in else ""
        raise OcpipeError(f"there is no file or folder {path}.{names}")


def parameters_of(annotator: type[Annotator]) -> dict[str, Parameter]:
    found = {}
    for field in dataclasses.fields(typing.cast(Any, annotator)):
        if field.init:
            default = field.default_factory() if callable(field.default_factory) else field.default
            found[field.name] = Parameter(field.name, _kind_of(annotator, field), default, **field.metadata)
    return found


def _kind_of(annotator: type[Annotator], field: dataclasses.Field[Any]) -> Any:
    """Resolves this one annotation, since the class's others may name what is imported only for type checking."""
    owner = next(base for base in annotator.__mro__ if field.name in vars(base).get("__annotations__", ()))
    holder = type("Holder", (), {"__annotations__": {"kind": field.type}, "__module__": owner.__module__})
    return typing.get_type_hints(holder)["kind"]


def _items(value: Any, folder: Path) -> typing.Sequence[Any]:
    """Returns the value as a list. Text is split at its commas, unless it names a file."""
    if isinstance(value, str) and not (value and _exists(folder / value)):
        return [item.strip() for item in value.split(",") if item.strip()]
    return value if isinstance(value, list | tuple) else [value]


def _choice(value: Any, allowed: tuple[Any, ...]) -> Any:
    for choice in allowed:
        if str(choice).lower() == str(value).lower():
            return choice
    raise OcpipeError(f"'{value}' is not allowed. {suggest(str(value), map(str, allowed))}")


def _exists(path: Path) -> bool:
    try:
        return path.exists()
    except OSError:  # a long list of words is no valid path
        return False


def _scalar(value: Any, kind: type) -> Any:
    """Returns the value as that kind, or None if it is none. Values from the command line arrive as text."""
    if kind is bool:
        return _BOOLEANS.get(str(value).lower())
    if isinstance(value, bool) or not isinstance(value, str | int | float | Path):
        return None
    try:
        return kind(str(value))
    except ValueError:
        return None


def _describe(kind: Any) -> str:
    origin, arguments = typing.get_origin(kind), typing.get_args(kind)
    if origin is Literal:
        return " or ".join(map(str, arguments))
    if origin in (tuple, list):
        return f"a list, each {_describe(arguments[0])}"
    if origin in _UNIONS:
        return " or ".join(_describe(argument) for argument in arguments if argument is not types.NoneType)
    return _KIND_NAMES.get(kind, "any value")
