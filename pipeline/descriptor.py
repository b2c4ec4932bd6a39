"""Reads a YAML descriptor with its `extends` and `--set` settings, and reports all its errors together."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from importlib.resources import files
from pathlib import Path
from typing import Any, NamedTuple

from ocpipe.pipeline.annotator import Annotator
from ocpipe.pipeline.errors import OcpipeError, counted, suggest
from ocpipe.pipeline.parameters import parameters_of
from ocpipe.pipeline.registry import built_in_annotators, find_annotator
from ocpipe.pipeline.yaml_files import LinedDict, LinedList, parse_yaml, read_yaml
from ocpipe.typesystem import own
from ocpipe.typesystem.declaration import is_a, short_name

# `study` belongs to `ocpipe experiment` and `summary` to `ocpipe summarize`, which read them from `Descriptor.files`.
KEYS = ("description", "extends", "pipeline", "without", "study", "summary")
SUMMARY_DESCRIPTOR = "summary.yaml"


@dataclass(frozen=True)
class Step:
    """An annotator with the value of every parameter. `reference` and `folder` find its class in any process."""

    reference: str
    settings: dict[str, Any]
    folder: Path | None = None

    @property
    def annotator(self) -> type[Annotator]:
        return find_annotator(self.reference, self.folder)

    def build(self) -> Annotator:
        return self.annotator(**self.settings)


@dataclass(frozen=True)
class Descriptor:
    """`files` are the descriptor and those that it extends, the most basic first."""

    files: tuple[Path, ...]
    steps: tuple[Step, ...]

    def has_study(self) -> bool:
        return any("study" in read_yaml(path) for path in self.files)

    def remarks(self) -> list[str]:
        """What is allowed in it, but seldom meant."""
        annotators = [step.annotator for step in self.steps]
        return [
            f"{late.name} comes after {assessor.name}, which therefore does not assess what it finds."
            for position, assessor in enumerate(annotators)
            for late in annotators[position + 1 :]
            if _belongs_before(late, assessor)
        ]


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
    advice = suggest(str(name), built_in, likeness=lambda name: Path(name).stem.lower())
    raise OcpipeError(f"There is no file or built-in descriptor '{name}'. {advice}")


def load_descriptor(name: str | Path, settings: Iterable[str] | Mapping[str, Any] = ()) -> Descriptor:
    """`settings` are "annotator.parameter=VALUE" strings, or a mapping from "annotator.parameter" to a value."""
    draft = _Draft()
    draft.read(find_descriptor(name))
    draft.apply(settings)
    steps = draft.check()
    if len(draft.errors) > 1:
        raise OcpipeError("\n  ".join([f"{counted(len(draft.errors), 'problem')} with {name}:", *draft.errors]))
    if draft.errors:
        raise OcpipeError(draft.errors[0])
    return Descriptor(tuple(reversed(draft.files)), steps)


class _Given(NamedTuple):
    value: Any
    place: str
    folder: Path


@dataclass(eq=False)
class _Entry:
    """An annotator as the descriptors list it, with the settings not yet checked."""

    reference: str
    annotator: type[Annotator]
    place: str
    folder: Path
    given: dict[str, _Given] = field(default_factory=dict)

    def is_called(self, name: str) -> bool:
        return name in (self.reference, self.annotator.name)


class _Draft:
    """A descriptor while it is read. It collects errors in place of raising them."""

    def __init__(self) -> None:
        self.files: list[Path] = []
        self.entries: list[_Entry] = []
        self.errors: list[str] = []

    def read(self, path: Path) -> None:
        self.files.append(path)
        content = read_yaml(path)
        if not isinstance(content, LinedDict) or not content:
            raise OcpipeError(f"{path}:1: a descriptor is a mapping with a 'pipeline' list, or with 'extends'.")
        for key in (key for key in content if key not in KEYS):
            self.errors.append(f"{path}:{content.lines[key]}: unknown key '{key}'. {suggest(str(key), KEYS)}")
        if "extends" in content:
            self._extend(path, str(content["extends"]), f"{path}:{content.lines['extends']}")
        elif "summary" in content and "pipeline" not in content:
            self.read(built_in_descriptors()[SUMMARY_DESCRIPTOR])
        elif "pipeline" not in content and not self.errors:
            self.errors.append(f"{path}:1: 'pipeline' is missing. For no annotator, write 'pipeline: []'.")
        for name, place in self._items(content, "without", path):
            if entry := self._entry_called(str(name), place):
                self.entries.remove(entry)
        listed = [self._entry(item, place, path) for item, place in self._items(content, "pipeline", path)]
        self._merge([entry for entry in listed if entry])

    def apply(self, settings: Iterable[str] | Mapping[str, Any]) -> None:
        from_python = isinstance(settings, Mapping)
        for target, value in settings.items() if isinstance(settings, Mapping) else self._split(settings):
            place = f"settings['{target}']" if from_python else f"--set {target}"
            name, dot, parameter = target.rpartition(".")
            if not dot:
                self.errors.append(f"{place}: write the key as 'annotator.parameter'.")
            elif entry := self._entry_called(name, place):
                entry.given[parameter] = _Given(value, place, Path())

    def check(self) -> tuple[Step, ...]:
        steps = []
        values: dict[str, Any] = {}
        for position, entry in enumerate(self.entries):
            self._check_needs(entry, position)
            errors_before = len(self.errors)
            step = Step(entry.reference, self._settings(entry, values), entry.folder)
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
            self.errors.append(f"{place}: {_advice_on_entry(item)}")
            return None
        folder = path.parent.resolve()
        try:
            entry = _Entry(name, find_annotator(name, folder), place, folder)
        except OcpipeError as error:
            self.errors.append(f"{place}: {error}")
            return None
        if given:
            entry.given = {str(k): _Given(v, f"{path}:{given.lines[k]}", path.parent) for k, v in given.items()}
        return entry

    def _merge(self, listed: list[_Entry]) -> None:
        """An inherited annotator takes the new settings. New ones go before the next inherited one that is listed.

        Failing that they go last, but before an unlisted annotator that must assess what they find.
        """
        unlisted = {entry.annotator: entry for entry in self.entries}
        new: list[_Entry] = []
        for entry in listed:
            if inherited := unlisted.pop(entry.annotator, None):
                inherited.given |= entry.given
                self._insert(new, before=inherited)
                new = []
            else:
                new.append(entry)
        for assessor in unlisted.values():
            while any(_belongs_before(entry.annotator, assessor.annotator) for entry in new):
                self._insert([new.pop(0)], before=assessor)
        self.entries += new

    def _insert(self, new: list[_Entry], before: _Entry) -> None:
        position = self.entries.index(before)
        self.entries[position:position] = new

    def _split(self, settings: Iterable[str]) -> Iterable[tuple[str, Any]]:
        for setting in settings:
            target, equals, value = setting.partition("=")
            if not equals or "." not in target:
                owners = [entry.annotator.name for entry in self.entries if target in parameters_of(entry.annotator)]
                example = f", such as {owners[0]}.{setting}" if owners and equals else ""
                self.errors.append(f"--set {setting}: write annotator.parameter=VALUE{example}.")
            else:
                yield target.strip(), parse_yaml(value, f"--set {target}") if value.startswith(("[", "{")) else value

    def _entry_called(self, name: str, place: str) -> _Entry | None:
        found = [entry for entry in self.entries if entry.is_called(name)]
        if len(found) == 1:
            return found[0]
        advice = suggest(name, [entry.annotator.name for entry in self.entries])
        if name in built_in_annotators():
            advice = "Use a descriptor that lists it: `ocpipe components` shows the built-in ones."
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
                place = given.place if f"{owner}.{name}" in given.place else f"{given.place}: {owner}.{name}"
                self.errors.append(f"{place}: {error}")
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


def _advice_on_entry(item: Any) -> str:
    if isinstance(item, dict) and len(item) > 1:
        return f"indent the parameters of '{next(iter(item))}' further than its name."
    return "write '- NAME', '- NAME: {parameter: value}', or '- module:Class' without a space."


def _belongs_before(annotator: type[Annotator], assessor: type[Annotator]) -> bool:
    """It adds what the other assesses, and needs nothing that the other adds. An event has a modality of its own."""
    added = [each for each in annotator.adds if not is_a(each, own.EVENT)]
    is_assessed = any(is_a(each, assessed) for each in added for assessed in assessor.assesses)
    return is_assessed and not any(_adding(needed, [assessor]) for needed in annotator.needs)


def _adding(type_name: str, annotators: Iterable[type[Annotator]]) -> list[str]:
    """The names of those that add the type, with the ones that add a subtype last."""
    adding = [annotator for annotator in annotators if any(is_a(added, type_name) for added in annotator.adds)]
    return [annotator.name for annotator in sorted(adding, key=lambda annotator: type_name not in annotator.adds)]
