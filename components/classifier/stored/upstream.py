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
    """Each annotator's settings, with hashes of its code, its rules and the files that it reads."""
    described = zip(descriptor.steps, _as_a_run(descriptor)["pipeline"], strict=True)
    return [{"reference": step.reference, **settings} for step, settings in described]


def restore_pipeline(stored: Steps, model: Path, stand_in: str | None) -> tuple[Descriptor, list[str]]:
    """The stored pipeline, or a descriptor that stands in for it, and the annotators that a release has changed since.

    Raises OcpipeError if it differs in anything else.
    """
    steps = load_descriptor(stand_in).steps if stand_in else tuple(_step(step, model) for step in stored)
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
    """A model must outlive a release, so built-in annotators may have other code and rules, and new parameters."""
    upgraded = []
    for old, new in zip(stored, now, strict=False):
        if new["annotator"] in built_in_annotators() and new["code_and_data_hash"] != old["code_and_data_hash"]:
            upgraded.append(new["annotator"])
            new["code_and_data_hash"] = old["code_and_data_hash"]
            new["parameters"] = {name: value for name, value in new["parameters"].items() if name in old["parameters"]}
    return upgraded


def _step(stored: dict[str, Any], model: Path) -> Step:
    if ":" in (reference := stored["reference"]):
        raise OcpipeError(
            f"The classifier {model} uses the annotator {reference}, and a model is not allowed to import code. "
            "Name the descriptor of its training with --set classifier.pipeline=NAME.yaml."
        )
    settings = {}
    for name, parameter in parameters_of(find_annotator(reference)).items():
        if name not in stored["parameters"]:
            settings[name] = parameter.default
            continue
        value = stored["parameters"][name]
        settings[name] = parameter.convert(_relocated(value, model) if name in stored["hashes"] else value, model)
    return Step(reference, settings)


def _relocated(value: Any, model: Path) -> Any:
    """A file is sought in the model's folder, so that the two can travel together, and then where it was."""
    if isinstance(value, list):
        return [_relocated(item, model) for item in value]
    if not (path := Path(value)).is_absolute():
        return value
    if found := next(filter(Path.exists, (model / path.name, path)), None):
        return str(found)
    raise OcpipeError(f"The classifier needs {path}, which is no longer there. Copy it into {model}, by that name.")
