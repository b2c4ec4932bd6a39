"""The pipeline whose findings a classifier was trained on, and which it runs again wherever it is applied."""

from pathlib import Path
from typing import Any

from ocpipe.pipeline.batch import Job
from ocpipe.pipeline.descriptor import Descriptor, Step, load_descriptor
from ocpipe.pipeline.errors import OcpipeError
from ocpipe.pipeline.formats.reader import ReadOptions
from ocpipe.pipeline.parameters import parameters_of
from ocpipe.pipeline.registry import built_in_annotators, find_annotator
from ocpipe.pipeline.run.settings import changes, describe

Steps = list[dict[str, Any]]


def describe_pipeline(descriptor: Descriptor) -> Steps:
    """Returns each annotator's settings, with hashes of its code, its rules and the files that it reads."""
    described = zip(descriptor.steps, _as_a_run(descriptor)["pipeline"], strict=True)
    return [{"reference": step.reference, **settings} for step, settings in described]


def imported_annotators(stored: Steps) -> list[str]:
    """Returns the annotators named as module:Class, which only a descriptor may import."""
    return [step["reference"] for step in stored if ":" in step["reference"]]


def user_files(stored: Steps) -> list[str]:
    """Returns the user's lexicons, frame models and rule files that the pipeline reads."""
    values = (step["parameters"][name] for step in stored for name in step["hashes"])
    items = (item for value in values for item in (value if isinstance(value, list) else [value]))
    return list(dict.fromkeys(item for item in items if Path(item).is_absolute()))


def restore_pipeline(stored: Steps, model: Path, replacement: str | None) -> tuple[Descriptor, list[str]]:
    """Returns the stored pipeline, or the descriptor given in its place, and the annotators that a release changed.

    Raises OcpipeError if it differs from the pipeline of training in anything else.
    """
    steps = load_descriptor(replacement).steps if replacement else _steps(stored, model)
    descriptor = Descriptor((model,), steps)
    now = _as_a_run(descriptor)
    upgraded = _accept_upgrades(stored, now["pipeline"])
    if differences := list(changes(now | {"pipeline": stored}, now)):
        raise OcpipeError(
            f"The classifier {model} would not get the findings that it was trained on: {'; '.join(differences)}. "
            "Undo that, or train it again."
        )
    return descriptor, upgraded


def _as_a_run(descriptor: Descriptor) -> dict[str, Any]:
    return describe(Job(descriptor, ()), ReadOptions())


def _accept_upgrades(stored: Steps, now: Steps) -> list[str]:
    """Lets built-in annotators differ in code, rules and new parameters, since a model must outlive a release."""
    upgraded = []
    for old, new in zip(stored, now, strict=False):
        if new["annotator"] in built_in_annotators() and new["code_and_data_hash"] != old["code_and_data_hash"]:
            upgraded.append(new["annotator"])
            new["code_and_data_hash"] = old["code_and_data_hash"]
            new["parameters"] = {name: value for name, value in new["parameters"].items() if name in old["parameters"]}
    return upgraded


def _steps(stored: Steps, model: Path) -> tuple[Step, ...]:
    if imported := imported_annotators(stored):
        raise OcpipeError(
            f"The classifier {model} uses the annotator {imported[0]}, and a model is not allowed to import code. "
            "Name the descriptor of its training with --set classifier.pipeline=NAME.yaml."
        )
    if lost := [path for path in user_files(stored) if not Path(_relocated(path, model)).exists()]:
        raise OcpipeError(
            f"The classifier needs files that are no longer there: {', '.join(lost)}. "
            f"Copy them into {model}, under the same names."
        )
    return tuple(_step(step, model) for step in stored)


def _step(stored: dict[str, Any], model: Path) -> Step:
    reference, settings = stored["reference"], {}
    for name, parameter in parameters_of(find_annotator(reference)).items():
        if name not in stored["parameters"]:
            settings[name] = parameter.default
            continue
        value = stored["parameters"][name]
        settings[name] = parameter.convert(_relocated(value, model) if name in stored["hashes"] else value, model)
    return Step(reference, settings)


def _relocated(value: Any, model: Path) -> Any:
    """Prefers a copy of a file in the model's folder to the original, so that the two can be moved together."""
    if isinstance(value, list):
        return [_relocated(item, model) for item in value]
    copy = model / Path(value).name
    return str(copy) if Path(value).is_absolute() and copy.exists() else value
