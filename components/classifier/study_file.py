"""Reads the `study` of a descriptor, with those that it extends and `--set study.…`. All errors come together."""

import dataclasses
import typing
from collections.abc import Iterable, Mapping
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from ocpipe.components.classifier.features import Bag, Embedded, Feature, Length, Values
from ocpipe.components.classifier.learners import ESTIMATORS, Architecture, GridSearch, Learner
from ocpipe.components.classifier.stack import Stack
from ocpipe.components.classifier.structured import Structured
from ocpipe.components.classifier.study import Evaluation, Recipe, Study
from ocpipe.components.classifier.timeline import Timeline
from ocpipe.pipeline.descriptor import Descriptor, load_descriptor
from ocpipe.pipeline.errors import OcpipeError, suggest
from ocpipe.pipeline.parameters import Parameter
from ocpipe.pipeline.yaml_files import LinedDict, parse_yaml, read_yaml

DEFAULT_STUDY = Path(__file__).with_name("default_study.yaml")
FEATURES: dict[str, type[Feature]] = {
    "bag": Bag,
    "embedded": Embedded,
    "values": Values,
    "structured": Structured,
    "length": Length,
}
NETWORKS = typing.get_args(Architecture)
PREFIX = "study."

Built = TypeVar("Built")


class _Given(NamedTuple):
    """A value with where it was given. A mapping's value is a dict of further such."""

    value: Any
    place: str
    folder: Path


def load_study(
    name: str | Path, settings: Iterable[str] = (), flags: Mapping[str, Any] | None = None, only: Iterable[str] = ()
) -> tuple[Descriptor, Study]:
    """`flags` are the study's own keys, and `only` patterns of model names. Without models, the default is studied."""
    settings = list(settings)
    descriptor = load_descriptor(name, [setting for setting in settings if not setting.startswith(PREFIX)])
    layers = [_read(path) for path in descriptor.files]
    if not any(isinstance(layer.value, dict) and "models" in layer.value for layer in layers):
        layers.insert(0, _read(DEFAULT_STUDY))
    layers += [_setting(setting) for setting in settings if setting.startswith(PREFIX)]
    layers.append(_wrap(dict(flags or {}), str(name), Path()))
    merged = layers[0]
    for layer in layers[1:]:
        merged = _merge(merged, layer)
    reader = _Reader()
    study = reader.study(merged)
    if study is None or reader.errors:
        raise OcpipeError("\n".join(reader.errors))
    if patterns := list(only):
        chosen = [model for pattern in patterns for model in _matching(pattern, study.models)]
        study.models = {model: study.models[model] for model in chosen}
    return descriptor, study


def _matching(pattern: str, names: Iterable[str]) -> list[str]:
    if found := [name for name in names if fnmatchcase(name.lower(), pattern.lower())]:
        return found
    raise OcpipeError(f"The study has no model '{pattern}'. {suggest(pattern, names)}")


def _read(path: Path) -> _Given:
    content = read_yaml(path)
    study, place = content.get("study") or {}, f"{path}:{content.lines.get('study', 1)}"
    if not isinstance(study, dict):
        raise OcpipeError(f"{place}: 'study' must be a mapping.")
    return _wrap(study, place, path.parent)


def _setting(setting: str) -> _Given:
    target, equals, text = setting.partition("=")
    if not equals:
        raise OcpipeError(f"--set {setting}: write study.NAME=VALUE.")
    value = parse_yaml(text, f"--set {target}")
    for key in reversed(target.split(".")[1:]):
        value = {key: value}
    return _wrap(value, "--set", Path())


def _wrap(value: Any, place: str, folder: Path) -> _Given:
    if isinstance(value, dict):
        lines = value.lines if isinstance(value, LinedDict) and place != "--set" else {}
        places = {key: f"{place.rpartition(':')[0]}:{lines[key]}" if key in lines else place for key in value}
        value = {str(key): _wrap(item, places[key], folder) for key, item in value.items()}
    return _Given(value, place, folder)


def _merge(old: _Given, new: _Given) -> _Given:
    if not (isinstance(old.value, dict) and isinstance(new.value, dict)):
        return new
    changed = {key: _merge(old.value[key], item) if key in old.value else item for key, item in new.value.items()}
    return old._replace(value=old.value | changed)


class _Reader:
    def __init__(self) -> None:
        self.errors: list[str] = []

    def study(self, given: _Given) -> Study | None:
        entries = dict(given.value)
        nothing = given._replace(value=None)
        timeline, evaluation, features, models = (
            entries.pop(key, nothing) for key in ("timeline", "evaluation", "features", "models")
        )
        parts = {
            "timeline": self._build(Timeline, timeline, "study.timeline") or Timeline(),
            "evaluation": self._build(Evaluation, evaluation, "study.evaluation") or Evaluation(),
        }
        study = self._build(Study, given._replace(value=entries), "study", **parts)
        named = {
            name: self._feature(item, f"study.features.{name}", study.structured if study else [])
            for name, item in self._entries(features, "study.features").items()
        }
        recipes: dict[str, Recipe] = {}
        for name, item in self._entries(models, "study.models").items():
            recipes |= self._recipes(name, item, named)
        if not recipes and not self.errors:
            self.errors.append(f"{models.place}: the study has no models.")
        return study and dataclasses.replace(study, models=recipes)

    def _fail(self, given: _Given, where: str, message: str) -> None:
        self.errors.append(f"{given.place}: {where}: {message}")

    def _entries(self, given: _Given, where: str, keep_null: bool = False) -> dict[str, _Given]:
        """A key that is null counts as not given, which is how a descriptor removes what it inherits."""
        if not isinstance(given.value, dict | None):
            self._fail(given, where, "it must be a mapping.")
            return {}
        return {key: item for key, item in (given.value or {}).items() if keep_null or item.value is not None}

    def _build(self, kind: type[Built], given: _Given, where: str, /, **fixed: Any) -> Built | None:
        """An instance of a dataclass, or None after an error."""
        hints = {name: hint for name, hint in typing.get_type_hints(kind).items() if name not in fixed}
        errors_before, values = len(self.errors), {}
        for key, item in self._entries(given, where).items():
            try:
                if key not in hints:
                    raise OcpipeError(f"there is no such setting. {suggest(key, [*hints, *fixed])}")
                # To YAML, a class called True is no text.
                value = str(item.value) if isinstance(item.value, bool) and key == "positive" else item.value
                values[key] = Parameter(key, hints[key], None).convert(value, item.folder)
            except OcpipeError as error:
                self._fail(item, f"{where}.{key}", str(error))
        try:
            return kind(**values, **fixed) if len(self.errors) == errors_before else None
        except OcpipeError as error:
            self._fail(given, where, str(error))
            return None

    def _choice(self, given: _Given, key: str, choices: Iterable[str], where: str) -> tuple[str | None, _Given]:
        """Takes out of a mapping the key that says what it describes."""
        entries = self._entries(given, where, keep_null=True)
        choice = entries.pop(key, given._replace(value=""))
        if str(choice.value) not in choices:
            self._fail(choice, f"{where}.{key}", f"it is missing or unknown. {suggest(str(choice.value), choices)}")
            return None, given
        return choice.value, given._replace(value=entries)

    def _feature(self, given: _Given, where: str, structured: list[str]) -> Feature | None:
        kind, rest = self._choice(given, "kind", FEATURES, where)
        fixed = {"columns": structured} if kind == "structured" else {}
        return self._build(FEATURES[kind], rest, where, **fixed) if kind else None

    def _recipes(self, name: str, given: _Given, features: dict[str, Feature | None]) -> dict[str, Recipe]:
        """One for each of the model's feature sets, which are written like "words+cuis"."""
        where = f"study.models.{name}"
        kind, rest = self._choice(given, "learner", [*ESTIMATORS, *NETWORKS, "stack"], where)
        if kind is None:
            return {}
        sets = rest.value.pop("features", given._replace(value=None))
        learner, recipes = self._learner(kind, rest, where), {}
        listed = sets.value if isinstance(sets.value, list) and sets.value else [sets.value or ""]
        for names in ([part.strip() for part in str(entry).split("+")] for entry in listed):
            if unknown := [part for part in names if part not in features]:
                self._fail(
                    sets, f"{where}.features", f"there is no feature '{unknown[0]}'. {suggest(unknown[0], features)}"
                )
            elif learner and all(features[part] for part in names):
                used = {
                    part: feature for part in names if (feature := features[part]) and getattr(feature, "columns", True)
                }
                if problem := _mismatch(kind, list(used.values())):
                    self._fail(sets, f"{where}.features", problem)
                recipes[f"{name} on {'+'.join(used)}" if len(listed) > 1 else name] = Recipe(learner, used)
        return recipes

    def _learner(self, kind: str, given: _Given, where: str) -> Learner | None:
        if kind in NETWORKS:
            from ocpipe.components.classifier.neural import Network

            return self._build(Network, given, where, architecture=kind)
        if kind == "stack":
            return self._build(Stack, given, where)
        known = ESTIMATORS[kind]().get_params()
        own = {key: item for key, item in given.value.items() if key == "folds"}
        for key in given.value.keys() - known.keys() - own.keys():
            self._fail(
                given.value[key], f"{where}.{key}", f"there is no such setting. {suggest(key, [*known, 'folds'])}"
            )
        settings = {key: _plain(item) for key, item in given.value.items() if key in known}
        return self._build(GridSearch, given._replace(value=own), where, estimator=kind, settings=settings)


def _plain(value: Any) -> Any:
    """Plain data for scikit-learn. YAML reads 1e-4 as text."""
    if isinstance(value, _Given):
        return _plain(value.value)
    if isinstance(value, dict):
        return {int(key) if key.isdigit() else key: _plain(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(_plain, value))
    try:
        return float(value) if isinstance(value, str) else value
    except ValueError:
        return value


def _mismatch(learner: str, features: list[Feature]) -> str | None:
    embedded = sum(isinstance(feature, Embedded) for feature in features)
    if not features:
        return "it reads only structured data, and none is named. Name the columns with --structured."
    if learner not in NETWORKS:
        return "only a network reads an embedded feature." if embedded else None
    if embedded == 0 or (embedded > 1 and learner != "kcnn"):
        return "a network needs an embedded feature, and only kcnn takes more than one."
    return None
