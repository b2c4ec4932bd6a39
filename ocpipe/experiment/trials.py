"""Trains and tests every model on every split. Each result is stored as it is reached, so a study can go on."""

import hashlib
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import orjson
from joblib import Parallel, delayed
from tqdm import tqdm

from ocpipe.components.classifier.arrays import Floats, Integers
from ocpipe.components.classifier.cohort.building import Cohort
from ocpipe.components.classifier.model import Trainer
from ocpipe.components.classifier.study.features import EmbeddedSettings, LengthSettings, StructuredSettings
from ocpipe.components.classifier.study.learners import GridSettings
from ocpipe.components.classifier.study.settings import Recipe, Study
from ocpipe.experiment.splits import Split, make_splits
from ocpipe.pipeline.errors import OcpipeError
from ocpipe.pipeline.folders import make_private_folder
from ocpipe.pipeline.version import __version__

# Raising it makes a resumed study train its models again.
FORMAT_VERSION = 2
CACHE = ".study"
BASELINE = "Length only"
# A forest, since length may tell in either direction or in both.
BASELINE_RECIPE = Recipe(
    GridSettings("random_forest", {"n_estimators": 30, "min_samples_leaf": 0.05, "class_weight": "balanced"}, folds=3),
    {"[length]": LengthSettings()},
)


@dataclass
class Trial:
    """One model on one split. `strongest` has weights by feature, for each class."""

    model: str
    split: Split
    probabilities: Floats
    decided: Integers
    threshold: float | None
    chosen: dict[str, Any]
    epochs: list[dict[str, float]]
    strongest: dict[str, dict[str, float]]
    seconds: float
    cpu_seconds: float
    feature_cpu_seconds: float


@dataclass
class _Job:
    """A trial to be made, and the file for its result."""

    model: str
    recipe: Recipe
    split: Split
    path: Path


@contextmanager
def study_folder(output: Path) -> Iterator[Path]:
    """Makes the output folder and yields the path of its cache. A study that cannot start leaves nothing behind."""
    if output.exists() and any(output.glob("[!.]*")) and not (output / CACHE).is_dir():
        raise OcpipeError(f"{output} holds files that are not a study's. Name a new folder with --output.")
    is_new = not output.exists()
    make_private_folder(output)
    try:
        yield output / CACHE
    finally:
        if is_new and not any(output.iterdir()):
            output.rmdir()


def run_trials(cohort: Cohort, study: Study, cache: Path, workers: int = 1, device: str = "cpu") -> list[Trial]:
    """Tests the study's models and the length baseline. A stored result is reused if its inputs are unchanged."""
    recipes, data = study.models | {BASELINE: BASELINE_RECIPE}, _data_hash(cohort, study)
    hashes = {name: data + _recipe_hash(recipe, cohort) for name, recipe in recipes.items()}
    plan = [
        [_Job(name, recipe, split, cache / _file_name(hashes[name], split)) for name, recipe in recipes.items()]
        for split in make_splits(cohort, study)
    ]
    pending = list(filter(None, ([job for job in jobs if not _read(job.path)] for jobs in plan)))
    # Each worker takes a share of the splits at once, so that it reads the notes' terms only once.
    shares = min(workers if device == "cpu" else 1, len(pending))
    Parallel(max(shares, 1))(delayed(_run)(cohort, study, pending[at::shares], device, at == 0) for at in range(shares))
    return [Trial(job.model, job.split, **_read(job.path)) for jobs in plan for job in jobs]


def _run(cohort: Cohort, study: Study, jobs_by_split: list[list[_Job]], device: str, shown: bool) -> None:
    total = sum(map(len, jobs_by_split))
    with tqdm(desc="Training", total=total, leave=False, unit=" models", disable=None if shown else True) as bar:
        for jobs in jobs_by_split:
            split = jobs[0].split
            trainer = Trainer(cohort, study, split.train, study.seed + 1000 * split.repeat + split.fold, device)
            for job in jobs:
                try:
                    result = _run_trial(trainer, job.recipe, split.test)
                except OcpipeError as error:
                    raise OcpipeError(f"The model '{job.model}': {error}") from None
                job.path.write_bytes(orjson.dumps(result))
                bar.update()


def _run_trial(trainer: Trainer, recipe: Recipe, test: Integers) -> dict[str, Any]:
    inputs = trainer.inputs(recipe)
    started, cpu_started = time.perf_counter(), time.process_time()
    model, training = trainer.train(recipe)
    seconds, cpu_seconds = time.perf_counter() - started, time.process_time() - cpu_started
    probabilities = model.probabilities(inputs.take(test))
    return {
        "probabilities": probabilities.tolist(),
        "decided": model.decision.classes(probabilities).tolist(),
        "threshold": model.decision.threshold,
        "chosen": {name: str(value) for name, value in training.chosen.items()},
        "epochs": training.epochs,
        "strongest": trainer.strongest(recipe, training),
        "seconds": seconds,
        "cpu_seconds": cpu_seconds,
        "feature_cpu_seconds": trainer.feature_cpu_seconds(recipe),
    }


def _read(path: Path) -> dict[str, Any]:
    """Returns a stored result, or nothing if it is absent or cut short, so that it is computed again."""
    try:
        stored = orjson.loads(path.read_bytes())
    except (FileNotFoundError, orjson.JSONDecodeError):
        return {}
    return {**stored, "probabilities": np.array(stored["probabilities"]), "decided": np.array(stored["decided"])}


def _data_hash(cohort: Cohort, study: Study) -> bytes:
    digest = hashlib.sha256(repr((FORMAT_VERSION, __version__, study.seed, study.threshold, cohort.classes)).encode())
    digest.update(cohort.targets.tobytes() + cohort.patients.tobytes())
    for example in cohort.examples:
        digest.update(orjson.dumps([note.findings for note in example.notes]))
        digest.update(ascii([note.text for note in example.notes]).encode())
    return digest.digest()


def _recipe_hash(recipe: Recipe, cohort: Cohort) -> bytes:
    """Hashes the settings, and what only some models read: files of vectors and structured cells."""
    read: list[object] = [recipe]
    for feature in recipe.features.values():
        if isinstance(feature, EmbeddedSettings):
            files = [source.stat() for source in feature.vectors if isinstance(source, Path)]
            read += [(file.st_size, file.st_mtime_ns) for file in files]
        elif isinstance(feature, StructuredSettings):
            read += [example.cell(column) for column in feature.columns for example in cohort.examples]
    return hashlib.sha256(ascii(read).encode()).digest()


def _file_name(model_hash: bytes, split: Split) -> str:
    rows = repr((split.repeat, split.fold, len(split.train))).encode() + split.train.tobytes() + split.test.tobytes()
    return hashlib.sha256(model_hash + rows).hexdigest()[:32] + ".json"
