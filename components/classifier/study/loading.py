"""Reads the `study` of a descriptor, with those that it extends and `--set study.…`. All errors come together."""

import dataclasses
import typing
from collections.abc import Collection, Iterable, Mapping
from fnmatch import fnmatchcase
from functools import reduce
from pathlib import Path
from typing import Any, TypeVar

from ocpipe.components.classifier.study.features import (
    FEATURE_KINDS,
    EmbeddedSettings,
    FeatureSettings,
    StructuredSettings,
)
from ocpipe.components.classifier.study.layers import Given, file_layer, merge, plain_layer, setting_layer
from ocpipe.components.classifier.study.learners import (
    ARCHITECTURES,
    ESTIMATOR_SETTINGS,
    LEARNERS,
    GridSettings,
    LearnerSettings,
    NetworkSettings,
    StackSettings,
)
from ocpipe.components.classifier.study.settings import Evaluation, Recipe, Study, Timeline
from ocpipe.pipeline.descriptor import Descriptor, load_descriptor
from ocpipe.pipeline.errors import OcpipeError, suggest
from ocpipe.pipeline.parameters import Parameter

DEFAULT_STUDY = Path(__file__).with_name("default.yaml")
PREFIX = "study."

Built = TypeVar("Built")


def load_study(
    name: str | Path, settings: Iterable[str] = (), flags: Mapping[str, Any] | None = None, only: Iterable[str] = ()
) -> tuple[Descriptor, Study]:
    """Loads a descriptor and its study. `flags` override the study's keys, and `only` has patterns of model names."""
    settings = list(settings)
    descriptor = load_descriptor(name, [setting for setting in settings if not setting.startswith(PREFIX)])
    from_files = [file_layer(path) for path in descriptor.files]
    from_settings = [setting_layer(setting) for setting in settings if setting.startswith(PREFIX)]
    layers = [_defaults(from_files), *from_files, *from_settings, plain_layer(dict(flags or {}), str(name))]
    reader = _Reader()
    study = reader.study(reduce(merge, layers))
    if study is None or reader.errors:
        raise OcpipeError("\n".join(reader.errors))
    if chosen := [model for pattern in only for model in _matching(pattern, study.models)]:
        study.models = {model: study.models[model] for model in chosen}
    if not any(recipe.reads_structured for recipe in study.models.values()):
        study.structured = []
    return descriptor, study


def _defaults(from_files: list[Given]) -> Given:
    """Returns the default study if the files have no models, and its features if they have no features."""
    default, keys = file_layer(DEFAULT_STUDY), {key for layer in from_files for key in layer.value}
    if "models" not in keys:
        return default
    return default._replace(value={} if "features" in keys else {"features": default.value["features"]})


def _matching(pattern: str, names: Collection[str]) -> list[str]:
    """Returns the models that a pattern names. A model's bare name stands for all its feature sets."""
    patterns = (pattern.lower(), f"{pattern.lower()} on *")
    if found := [name for name in names if any(fnmatchcase(name.lower(), each) for each in patterns)]:
        return found
    raise OcpipeError(f"The study has no model '{pattern}'. {suggest(pattern, names)}")


class _Reader:
    """Builds a study and collects its errors. A method that meets an error notes it and returns None or nothing."""

    def __init__(self) -> None:
        self.errors: list[str] = []

    def study(self, given: Given) -> Study | None:
        own_keys, absent = dict(given.value), given._replace(value=None)
        timeline = self._build(Timeline, own_keys.pop("timeline", absent), "study.timeline") or Timeline()
        evaluation = self._build(Evaluation, own_keys.pop("evaluation", absent), "study.evaluation") or Evaluation()
        features = self._entries(own_keys.pop("features", absent), "study.features")
        models = self._entries(own_keys.pop("models", absent), "study.models")
        study = self._build(
            Study, given._replace(value=own_keys), "study", timeline=timeline, evaluation=evaluation, models={}
        )
        structured = study.structured if study else []
        named = {name: self._feature(item, f"study.features.{name}", structured) for name, item in features.items()}
        recipes: dict[str, Recipe] = {}
        for name, item in models.items():
            recipes |= self._recipes(name, item, named)
        if not self.errors and not recipes:
            self._fail(given, "study", "it has no models.")
        if not self.errors and structured and not any(recipe.reads_structured for recipe in recipes.values()):
            self._fail(
                given,
                "study",
                "no model reads the structured columns. Give one a feature of the kind 'structured', "
                "or set 'structured' to null.",
            )
        return study and dataclasses.replace(study, models=recipes)

    def _fail(self, given: Given, where: str, message: str) -> None:
        self.errors.append(f"{given.place}: {where}: {message}")

    def _entries(self, given: Given, where: str, keep_null: bool = False) -> dict[str, Given]:
        """Returns a mapping's items. A null one is dropped, which is how a descriptor removes what it inherits."""
        if not isinstance(given.value, dict | None):
            self._fail(given, where, "it must be a mapping.")
            return {}
        return {key: item for key, item in (given.value or {}).items() if keep_null or item.value is not None}

    def _build(self, kind: type[Built], given: Given, where: str, /, **fixed: Any) -> Built | None:
        """Builds a dataclass whose fields are the keys of the mapping."""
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

    def _choice(self, given: Given, key: str, choices: Collection[str], where: str) -> tuple[str | None, Given]:
        """Returns the value of the key that says what a mapping describes, and the rest of the mapping."""
        entries = self._entries(given, where, keep_null=True)
        choice = entries.pop(key, given._replace(value=""))
        if str(choice.value) not in choices:
            self._fail(choice, f"{where}.{key}", f"it is missing or unknown. {suggest(str(choice.value), choices)}")
            return None, given
        return choice.value, given._replace(value=entries)

    def _feature(self, given: Given, where: str, structured: list[str]) -> FeatureSettings | None:
        kind, rest = self._choice(given, "kind", FEATURE_KINDS, where)
        fixed = {"columns": structured} if kind == "structured" else {}
        return self._build(FEATURE_KINDS[kind], rest, where, **fixed) if kind else None

    def _recipes(self, name: str, given: Given, features: dict[str, FeatureSettings | None]) -> dict[str, Recipe]:
        """Returns a recipe for each of the model's feature sets."""
        where = f"study.models.{name}"
        kind, rest = self._choice(given, "learner", LEARNERS, where)
        if kind is None:
            return {}
        sets = rest.value.pop("features", given._replace(value=None))
        listed = sets.value if isinstance(sets.value, list) and sets.value else [sets.value or ""]
        learner, recipes = self._learner(kind, rest, where), {}
        for entry in listed:
            try:
                used = _feature_set(str(entry), kind, features)
            except OcpipeError as error:
                self._fail(sets, f"{where}.features", str(error))
                continue
            if learner and used:
                recipes[f"{name} on {'+'.join(used)}" if len(listed) > 1 else name] = Recipe(learner, used)
        return recipes

    def _learner(self, kind: str, given: Given, where: str) -> LearnerSettings | None:
        if kind in ARCHITECTURES:
            return self._build(NetworkSettings, given, where, architecture=kind)
        if kind == "stack":
            return self._build(StackSettings, given, where)
        known, own, settings = ESTIMATOR_SETTINGS[kind].split(), {}, {}
        for key, item in given.value.items():
            if key == "folds":
                own[key] = item
            elif key in known:
                settings[key] = _plain(item)
            elif item.value is not None:
                self._fail(item, f"{where}.{key}", f"there is no such setting. {suggest(key, [*known, 'folds'])}")
        return self._build(GridSettings, given._replace(value=own), where, estimator=kind, settings=settings)


def _feature_set(text: str, learner: str, features: dict[str, FeatureSettings | None]) -> dict[str, FeatureSettings]:
    """Returns the features that "words+cuis" names, or nothing if one of them has an error of its own."""
    names = [part.strip() for part in text.split("+")]
    if unknown := [name for name in names if name not in features]:
        raise OcpipeError(f"there is no feature '{unknown[0]}'. {suggest(unknown[0], features)}")
    used = {}
    for name in names:
        if (feature := features[name]) is None:
            return {}
        if not isinstance(feature, StructuredSettings) or feature.columns:
            used[name] = feature
    embedded = sum(isinstance(feature, EmbeddedSettings) for feature in used.values())
    if not used:
        raise OcpipeError("it reads only structured data, and none is named. Name the columns with --structured.")
    if learner not in ARCHITECTURES and embedded:
        raise OcpipeError("only a network reads an embedded feature.")
    if learner in ARCHITECTURES and (embedded == 0 or (embedded > 1 and learner != "kcnn")):
        raise OcpipeError("a network needs an embedded feature, and only kcnn takes more than one.")
    return used


def _plain(value: Any) -> Any:
    """Returns plain data for scikit-learn, with numbers such as 1e-4 that YAML reads as text."""
    if isinstance(value, Given):
        return _plain(value.value)
    if isinstance(value, dict):
        return {int(key) if str(key).isdigit() else key: _plain(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(_plain, value))
    try:
        return float(value) if isinstance(value, str) else value
    except ValueError:
        return value
