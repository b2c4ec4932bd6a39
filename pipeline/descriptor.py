"""Reads a YAML descriptor with its `extends` and `--set` settings, and reports all its errors together."""

import sys
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from importlib.resources import files
from pathlib import Path
from typing import Any, NamedTuple

from ocpipe.pipeline.annotator import Annotator
from ocpipe.pipeline.errors import OcpipeError, suggest
from ocpipe.pipeline.parameters import parameters_of
from ocpipe.pipeline.registry import built_in_annotators, find_annotator
from ocpipe.pipeline.yaml_files import LinedDict, LinedList, parse_yaml, read_yaml
from ocpipe.typesystem.declaration import is_a, short_name

# `study` belongs to `ocpipe experiment`, which reads it from `Descriptor.files`.
KEYS = ("description", "extends", "pipeline", "without", "study")


@dataclass(frozen=True)
class Step:
    """An annotator with the value of every parameter. `reference` finds its class in any process."""

    reference: str
    settings: dict[str, Any]

    def build(self) -> Annotator:
        return find_annotator(self.reference)(**self.settings)


@dataclass(frozen=True)
class Descriptor:
    """`files` are the descriptor and those that it extends, the most basic first."""

    files: tuple[Path, ...]
    steps: tuple[Step, ...]


def built_in_descriptors() -> dict[str, Path]:
    return {path.name: path for path in sorted(Path(str(files("ocpipe.descriptors"))).glob("*.yaml"))}


def find_descriptor(name: str | Path, folder: Path = Path(), but_not: Path | None = None) -> Path:
    """A file, or else the name of a built-in descriptor. A user's frames.yaml may thus extend the built-in one."""
    path = folder / name
    if path.is_file() and path != but_not:
        return path
    built_in = built_in_descriptors()
    if found := built_in.get(str(name)) or built_in.get(f"{name}.yaml"):
        return found
    raise OcpipeError(f"There is no file or built-in descriptor '{name}'. {suggest(str(name), built_in)}")


def load_descriptor(name: str | Path, settings: Iterable[str] | Mapping[str, Any] = ()) -> Descriptor:
    """`settings` are "annotator.parameter=VALUE" strings, or a mapping from "annotator.parameter" to a value."""
    draft = _Draft()
    draft.read(find_descriptor(name))
    draft.apply(settings)
    steps = draft.check()
    if draft.errors:
        raise OcpipeError("\n".join(draft.errors))
    return Descriptor(tuple(reversed(draft.files)), steps)


class _Given(NamedTuple):
    value: Any
    place: str
    folder: Path


@dataclass
class _Entry:
    reference: str
    annotator: type[Annotator]
    place: str
    given: dict[str, _Given] = field(default_factory=dict)

    def is_called(self, name: str) -> bool:
        return name in (self.reference, self.annotator.name)


class _Draft:
    def __init__(self) -> None:
        self.files: list[Path] = []
        self.entries: list[_Entry] = []
        self.errors: list[str] = []

    def read(self, path: Path) -> None:
        self.files.append(path)
        content = read_yaml(path)
        if not isinstance(content, LinedDict) or not content:
            raise OcpipeError(f"{path}:1: a descriptor is a mapping with a 'pipeline' list, or with 'extends'.")
        for key in content.keys() - KEYS:
            self.errors.append(f"{path}:{content.lines[key]}: unknown key '{key}'. {suggest(str(key), KEYS)}")
        if "extends" in content:
            self._extend(path, str(content["extends"]), f"{path}:{content.lines['extends']}")
        elif "pipeline" not in content and not self.errors:
            self.errors.append(f"{path}:1: 'pipeline' is missing. For no annotator, write 'pipeline: []'.")
        for name, place in self._items(content, "without", path):
            if entry := self._entry_called(str(name), place):
                self.entries.remove(entry)
        self._merge([self._entry(item, place, path) for item, place in self._items(content, "pipeline", path)])

    def apply(self, settings: Iterable[str] | Mapping[str, Any]) -> None:
        for target, value in settings.items() if isinstance(settings, Mapping) else self._split(settings):
            name, _, parameter = target.rpartition(".")
            if entry := self._entry_called(name, f"--set {target}"):
                entry.given[parameter] = _Given(value, f"--set {target}", Path())

    def check(self) -> tuple[Step, ...]:
        steps = []
        values: dict[str, Any] = {}
        for position, entry in enumerate(self.entries):
            self._check_needs(entry, position)
            errors_before = len(self.errors)
            step = Step(entry.reference, self._settings(entry, values))
            values |= {f"{entry.annotator.name}.{name}": value for name, value in step.settings.items()}
            steps.append(step)
            if len(self.errors) == errors_before:
                try:
                    step.build()
                except OcpipeError as error:
                    self.errors.append(f"{entry.place}: {entry.annotator.name}: {error}")
        return tuple(steps)

    def _extend(self, path: Path, name: str, place: str) -> None:
        try:
            parent = find_descriptor(name, path.parent, but_not=path)
        except OcpipeError as error:
            raise OcpipeError("\n".join([*self.errors, f"{place}: {error}"])) from None
        if any(parent.samefile(earlier) for earlier in self.files):
            raise OcpipeError(f"{place}: '{name}' extends this descriptor in turn.")
        self.read(parent)

    def _items(self, content: LinedDict, key: str, path: Path) -> list[tuple[Any, str]]:
        items = content.get(key)
        if isinstance(items, LinedList):
            return [(item, f"{path}:{line}") for item, line in zip(items, items.lines, strict=True)]
        if items is not None:
            self.errors.append(f"{path}:{content.lines[key]}: '{key}' must be a list, a line '- NAME' for each.")
        return []

    def _entry(self, item: Any, place: str, path: Path) -> _Entry | None:
        name, given = next(iter(item.items())) if isinstance(item, dict) and len(item) == 1 else (item, None)
        if not isinstance(name, str) or not isinstance(given, LinedDict | None):
            self.errors.append(f"{place}: write '- NAME' or '- NAME: {{parameter: value}}'.")
            return None
        if ":" in name and str(path.parent.resolve()) not in sys.path:
            sys.path.append(str(path.parent.resolve()))
        try:
            entry = _Entry(name, find_annotator(name), place)
        except OcpipeError as error:
            self.errors.append(f"{place}: {error}")
            return None
        if given:
            entry.given = {str(k): _Given(v, f"{path}:{given.lines[k]}", path.parent) for k, v in given.items()}
        return entry

    def _merge(self, listed: list[_Entry | None]) -> None:
        """An inherited annotator takes the new settings. A new one goes before the next inherited one, or last."""
        inherited = {entry.annotator: entry for entry in self.entries}
        new: list[_Entry] = []
        for entry in filter(None, listed):
            if earlier := inherited.pop(entry.annotator, None):
                earlier.given |= entry.given
                position = self.entries.index(earlier)
                self.entries[position:position], new = new, []
            else:
                new.append(entry)
        self.entries += new

    def _split(self, settings: Iterable[str]) -> Iterable[tuple[str, Any]]:
        for setting in settings:
            target, equals, value = setting.partition("=")
            if not equals or "." not in target:
                self.errors.append(f"--set {setting}: write annotator.parameter=VALUE.")
            else:
                yield target.strip(), parse_yaml(value, f"--set {target}") if value.startswith(("[", "{")) else value

    def _entry_called(self, name: str, place: str) -> _Entry | None:
        found = [entry for entry in self.entries if entry.is_called(name)]
        if len(found) == 1:
            return found[0]
        advice = suggest(name, [entry.annotator.name for entry in self.entries])
        problem = f"has '{name}' more than once." if found else f"has no annotator '{name}'. {advice}"
        self.errors.append(f"{place}: the pipeline {problem}")
        return None

    def _settings(self, entry: _Entry, earlier_values: dict[str, Any]) -> dict[str, Any]:
        owner, parameters = entry.annotator.name, parameters_of(entry.annotator)
        settings = {name: earlier_values.get(p.follows or "", p.default) for name, p in parameters.items()}
        for name, given in entry.given.items():
            if name not in parameters:
                self.errors.append(f"{given.place}: {owner} has no parameter '{name}'. {suggest(name, parameters)}")
                continue
            try:
                settings[name] = parameters[name].convert(given.value, given.folder)
            except OcpipeError as error:
                self.errors.append(f"{given.place}: {owner}.{name}: {error}")
        for name, parameter in parameters.items():
            if parameter.required and name not in entry.given:
                self.errors.append(f"{entry.place}: {owner} needs '{name}': add --set {owner}.{name}=VALUE.")
        return settings

    def _check_needs(self, entry: _Entry, position: int) -> None:
        for needed in entry.annotator.needs:
            if _adding(needed, (earlier.annotator for earlier in self.entries[:position])):
                continue
            if later := _adding(needed, (later.annotator for later in self.entries[position + 1 :])):
                advice = f"Move '{later[0]}' before it."
            elif others := _adding(needed, built_in_annotators().values()):
                advice = f"Put '{others[0]}' before it."
            else:
                advice = "No known annotator adds it."
            self.errors.append(f"{entry.place}: {entry.annotator.name} needs {short_name(needed)}. {advice}")


def _adding(type_name: str, annotators: Iterable[type[Annotator]]) -> list[str]:
    """The names of those that add the type, with the ones that add a subtype last."""
    adding = [annotator for annotator in annotators if any(is_a(added, type_name) for added in annotator.adds)]
    return [annotator.name for annotator in sorted(adding, key=lambda annotator: type_name not in annotator.adds)]
