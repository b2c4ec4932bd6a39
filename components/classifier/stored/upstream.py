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

ADVICE = "Train it again or, if its files have moved, name a descriptor that finds them with classifier.pipeline."


def describe_pipeline(descriptor: Descriptor) -> dict[str, Any]:
    """Each annotator's settings, with hashes of its code, its rules and the files that it reads."""
    return describe(Job(descriptor, ()), ReadOptions())


def restore_pipeline(
    stored: dict[str, Any], references: list[str], model: Path, stand_in: str | None
) -> tuple[Descriptor, list[str]]:
    """The stored pipeline, or a descriptor that stands in for it, and the annotators that a release has changed since.

    Raises OcpipeError if it differs in anything else.
    """
    try:
        if stand_in:
            descriptor = load_descriptor(stand_in)
        else:
            steps = zip(references, stored["pipeline"], strict=True)
            descriptor = Descriptor((model,), tuple(_step(name, step["parameters"], model) for name, step in steps))
        now = describe_pipeline(descriptor) | {"ocpipe": stored["ocpipe"]}
        upgraded = _accept_upgrades(stored, now)
        differences = list(changes(stored, now))
    except OcpipeError as error:
        differences = [str(error).rstrip(".")]
    if differences:
        raise OcpipeError(
            f"The classifier {model} would not get the findings that it was trained on: "
            f"{'; '.join(differences)}. {ADVICE}"
        )
    return descriptor, upgraded


def _accept_upgrades(stored: dict[str, Any], now: dict[str, Any]) -> list[str]:
    """A model must outlive a release, so built-in annotators may have other code and rules, and new parameters."""
    upgraded = []
    for old, new in zip(stored["pipeline"], now["pipeline"], strict=False):
        if new["annotator"] in built_in_annotators() and new["code_and_data_hash"] != old["code_and_data_hash"]:
            upgraded.append(new["annotator"])
            new["code_and_data_hash"] = old["code_and_data_hash"]
            new["parameters"] = {name: value for name, value in new["parameters"].items() if name in old["parameters"]}
    return upgraded


def _step(reference: str, stored: dict[str, Any], model: Path) -> Step:
    if ":" in reference:
        raise OcpipeError(f"it used the annotator {reference}, and a model file is not allowed to import code")
    parameters = parameters_of(find_annotator(reference))
    return Step(
        reference,
        {name: p.convert(stored[name], model) if name in stored else p.default for name, p in parameters.items()},
    )
