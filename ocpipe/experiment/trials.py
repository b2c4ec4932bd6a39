"""Trains and tests every model on every split. Each result is stored as it is reached, so a study can go on."""

import dataclasses
import hashlib
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import numpy as np
import orjson
from joblib import Parallel, delayed
from tqdm import tqdm

import ocpipe
from ocpipe.components.classifier.cohort import Cohort
from ocpipe.components.classifier.features import Length
from ocpipe.components.classifier.folds import folds, hold_out
from ocpipe.components.classifier.inputs import Floats, Inputs, Integers
from ocpipe.components.classifier.learners import GridSearch
from ocpipe.components.classifier.model import Trainer
from ocpipe.components.classifier.study import Recipe, Study
from ocpipe.pipeline.errors import OcpipeError

FORMAT_VERSION = 1
CACHE = ".study"
BASELINE = "Length only"
# A forest, since length may tell in either direction or in both.
BASELINE_RECIPE = Recipe(
    GridSearch("random_forest", {"n_estimators": 30, "min_samples_leaf": 0.05, "class_weight": "balanced"}, folds=3),
    {"[length]": Length()},
)
STRONGEST = 30


@dataclass
class Split:
    """The "validation" splits lie inside the training patients of the first "test" split."""

    part: Literal["test", "validation"]
    repeat: int
    fold: int
    train: Integers
    test: Integers


@dataclass
class Trial:
    """One model on one split. `strongest` has weights by feature, for each class or for all classes in one."""

    model: str
    split: Split
    probabilities: Floats
    decided: Integers
    threshold: float | None
    chosen: dict[str, Any]
    epochs: list[dict[str, float]]
    strongest: list[dict[str, float]]
    seconds: float
    cpu_seconds: float
    feature_cpu_seconds: float


def cache_folder(output: Path) -> Path:
    if output.exists() and any(output.iterdir()) and not (output / CACHE).is_dir():
        raise OcpipeError(f"{output} holds files that are not a study's. Name a new folder with --output.")
    (output / CACHE).mkdir(parents=True, exist_ok=True)
    return output / CACHE


def make_splits(cohort: Cohort, study: Study) -> list[Split]:
    evaluation, labels, patients = study.evaluation, cohort.targets, cohort.patients
    splits = []
    for repeat in range(1, evaluation.repeats + 1):
        if evaluation.test_folds:
            pairs = folds(labels, patients, evaluation.test_folds, study.seed + repeat)
        else:
            pairs = [hold_out(labels, patients, evaluation.test_share, study.seed + repeat)]
        splits += [Split("test", repeat, fold, *pair) for fold, pair in enumerate(pairs, 1)]
    if evaluation.validation_folds:
        rows = splits[0].train
        pairs = folds(labels[rows], patients[rows], evaluation.validation_folds, study.seed)
        splits += [Split("validation", 1, fold, rows[train], rows[held]) for fold, (train, held) in enumerate(pairs, 1)]
    return splits


def run_trials(cohort: Cohort, study: Study, cache: Path, workers: int = 1, device: str = "cpu") -> list[Trial]:
    """The study's models and the length baseline. A stored result is used if nothing it depends on has changed."""
    study = dataclasses.replace(study, models=study.models | {BASELINE: BASELINE_RECIPE})
    data = _data_hash(cohort, study)
    plan = [
        (split, {name: cache / _file_name(data, split, recipe) for name, recipe in study.models.items()})
        for split in make_splits(cohort, study)
    ]
    pending = [(split, left) for split, paths in plan if (left := {n: p for n, p in paths.items() if not _read(p)})]
    # Each worker takes a share of the splits at once, so that it reads the notes' terms only once.
    shares = min(workers if device == "cpu" else 1, len(pending))
    Parallel(max(shares, 1))(delayed(_run)(cohort, study, pending[at::shares], device, at == 0) for at in range(shares))
    return [Trial(name, split, **_read(path)) for split, paths in plan for name, path in paths.items()]


def _run(cohort: Cohort, study: Study, work: list[tuple[Split, dict[str, Path]]], device: str, shown: bool) -> None:
    with tqdm(
        desc="Training", total=sum(len(paths) for _, paths in work), leave=False, disable=None if shown else True
    ) as bar:
        for split, paths in work:
            trainer = Trainer(cohort, study, split.train, study.seed + 1000 * split.repeat + split.fold, device)
            for name, path in paths.items():
                try:
                    result = _try(trainer, study.models[name], split.test)
                except OcpipeError as error:
                    raise OcpipeError(f"The model '{name}': {error}") from None
                path.with_suffix(".part").write_bytes(orjson.dumps(result))
                path.with_suffix(".part").replace(path)
                bar.update()


def _try(trainer: Trainer, recipe: Recipe, test: Integers) -> dict[str, Any]:
    inputs = trainer.inputs(recipe)
    started, cpu_started = time.perf_counter(), time.process_time()
    model, training = trainer.train(recipe)
    seconds, cpu_seconds = time.perf_counter() - started, time.process_time() - cpu_started
    probabilities = model.probabilities_of(inputs.take(test))
    return {
        "probabilities": probabilities.tolist(),
        "decided": model.decision.classes(probabilities).tolist(),
        "threshold": model.decision.threshold,
        "chosen": {name: str(value) for name, value in training.chosen.items()},
        "epochs": training.epochs,
        "strongest": [] if training.weights is None else list(_strongest(inputs, training.weights)),
        "seconds": seconds,
        "cpu_seconds": cpu_seconds,
        "feature_cpu_seconds": sum(trainer.feature_seconds[name] for name in recipe.features),
    }


def _strongest(inputs: Inputs, weights: Floats) -> Iterator[dict[str, float]]:
    # A forest's importances have no sign, so they cannot be traced back through the blends of SVD.
    if len(weights) > 1 or all(table.components is None for table in inputs.tables):
        names, named_weights = inputs.by_name(weights)
        for row in named_weights:
            yield {names[column]: float(row[column]) for column in np.argsort(-row)[:STRONGEST] if row[column] > 0}


def _read(path: Path) -> dict[str, Any]:
    """Nothing where the result is absent or damaged, so that it is computed again."""
    try:
        stored = orjson.loads(path.read_bytes())
    except (FileNotFoundError, orjson.JSONDecodeError):
        return {}
    return {**stored, "probabilities": np.array(stored["probabilities"]), "decided": np.array(stored["decided"])}


def _data_hash(cohort: Cohort, study: Study) -> bytes:
    digest = hashlib.sha256(
        repr((FORMAT_VERSION, ocpipe.__version__, study.seed, study.threshold, cohort.classes)).encode()
    )
    digest.update(cohort.targets.tobytes() + cohort.patients.tobytes())
    for example in cohort.examples:
        digest.update(orjson.dumps([dict(example.columns), [record | {"columns": None} for record in example.records]]))
    return digest.digest()


def _file_name(data: bytes, split: Split, recipe: Recipe) -> str:
    files = [source for feature in recipe.features.values() for source in getattr(feature, "vectors", ())]
    versions = [(file.stat().st_size, file.stat().st_mtime_ns) for file in files if isinstance(file, Path)]
    settings = repr((split.repeat, split.fold, len(split.train), recipe, versions)).encode()
    return hashlib.sha256(data + settings + split.train.tobytes() + split.test.tobytes()).hexdigest()[:32] + ".json"
