"""All that a run's output depends on besides its notes, and what has changed between two runs."""

import hashlib
import inspect
import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from ocpipe.pipeline.batch import RECORDS, Job
from ocpipe.pipeline.descriptor import Step
from ocpipe.pipeline.formats.reader import ReadOptions
from ocpipe.pipeline.parameters import parameters_of
from ocpipe.pipeline.reference import show_value
from ocpipe.pipeline.registry import built_in_annotators
from ocpipe.pipeline.version import __version__

Settings = dict[str, Any]

_NAMES_IN_MESSAGES = {
    "ocpipe": "ocpipe's version",
    "formats": "--to",
    "id_column": "--column note_id",
    "typesystem": "--typesystem's hash",
    "patient_from_ctakes": "--patient-from-ctakes",
    "crosswalk": "--crosswalk's hash",
}


def describe(job: Job, options: ReadOptions) -> Settings:
    settings = {
        "ocpipe": __version__,
        "formats": sorted(set(job.formats) - {RECORDS}),
        # Under other ids, each note would be in the output twice.
        "id_column": options.columns.get("note_id", "").casefold() or None,
        # These two act in the worker. What the other options change shows in each note's fingerprint.
        "typesystem": options.typesystem and _hash([options.typesystem]),
        "patient_from_ctakes": options.patient_from_ctakes,
        "crosswalk": _hash(crosswalks) if (crosswalks := job.write_options.crosswalks) else None,
        "pipeline": [_describe_step(step) for step in job.descriptor.steps],
    }
    as_stored: Settings = json.loads(json.dumps(settings, default=str))
    return as_stored


def changes(before: Settings, now: Settings) -> Iterator[str]:
    for key, what in _NAMES_IN_MESSAGES.items():
        if before.get(key) != now[key]:
            yield _change(what, before.get(key), now[key])
    names_before, names_now = ([step["annotator"] for step in settings["pipeline"]] for settings in (before, now))
    if names_before != names_now:
        yield _change("the pipeline", names_before, names_now)
        return
    for old, new in zip(before["pipeline"], now["pipeline"], strict=True):
        yield from _step_changes(old, new)


def without_release_changes(before: Settings, now: Settings) -> Settings:
    """Returns the earlier settings as this release would describe them, so that only the user's changes remain.

    A release may change the code of built-in annotators, give them parameters, and add some to a descriptor.
    """
    earlier = {step["annotator"]: step for step in before["pipeline"]}
    built_in = built_in_annotators()
    pairs = ((earlier.get(step["annotator"]), step) for step in now["pipeline"] if step["annotator"] in built_in)
    is_same_code = all(old["code_and_data_hash"] == new["code_and_data_hash"] for old, new in pairs if old)
    names = [step["annotator"] for step in now["pipeline"] if step["annotator"] in earlier]
    if (is_same_code and before["ocpipe"] == now["ocpipe"]) or names != [s["annotator"] for s in before["pipeline"]]:
        return before | {"ocpipe": now["ocpipe"]}
    steps = []
    for new in now["pipeline"]:
        old = earlier.get(new["annotator"])
        if new["annotator"] in built_in:
            steps.append(_as_in_this_release(old, new) if old else new)
        elif old:
            steps.append(old)
    return before | {"ocpipe": now["ocpipe"], "pipeline": steps}


def _as_in_this_release(old: Settings, new: Settings) -> Settings:
    added = {name: digest for name, digest in new["hashes"].items() if name not in old["parameters"]}
    return new | {"parameters": new["parameters"] | old["parameters"], "hashes": added | old["hashes"]}


def _step_changes(old: Settings, new: Settings) -> Iterator[str]:
    annotator = new["annotator"]
    if old["code_and_data_hash"] != new["code_and_data_hash"]:
        yield f"the code, built-in rules or built-in model of {annotator} have changed"
    for name, value in new["parameters"].items():
        same_content = old["hashes"].get(name) == new["hashes"].get(name)
        only_moved = same_content and name in new["hashes"]
        if old["parameters"].get(name) != value and not only_moved:
            yield _change(f"{annotator}.{name}", old["parameters"].get(name), value)
        elif not same_content:
            yield f"the content of {annotator}.{name} ({show_value(value)}) has changed"


def _change(what: str, before: object, now: object) -> str:
    return f"{what} was {show_value(before)} and is now {show_value(now)}"


def _describe_step(step: Step) -> Settings:
    annotator = step.annotator
    hashes = {}
    for name, parameter in parameters_of(annotator).items():
        value = step.settings[name]
        if paths := parameter.paths(value):
            names = [item for item in value if Path(item) not in paths] if isinstance(value, tuple | list) else []
            hashes[name] = _hash(paths, repr(names))
    source = Path(inspect.getfile(annotator))
    has_own_folder = annotator.__module__.startswith("ocpipe.") and source.parent.name != "components"
    return {
        "annotator": annotator.name,
        "parameters": step.settings,
        "hashes": hashes,
        "code_and_data_hash": _hash([source.parent if has_own_folder else source]),
    }


def _hash(paths: Iterable[Path], salt: str = "") -> str:
    digest = hashlib.sha256(salt.encode())
    for path in paths:
        for file in sorted(path.rglob("*")) if path.is_dir() else [path]:
            if file.is_file() and file.suffix != ".pyc" and not (file != path and file.name.startswith(".")):
                with file.open("rb") as content:
                    digest.update(hashlib.file_digest(content, "sha256").digest())
    return digest.hexdigest()
