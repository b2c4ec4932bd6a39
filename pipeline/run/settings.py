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
from ocpipe.pipeline.registry import find_annotator
from ocpipe.pipeline.version import __version__

Settings = dict[str, Any]


def describe(job: Job, options: ReadOptions) -> Settings:
    settings = {
        "ocpipe": __version__,
        "formats": sorted(set(job.formats) - {RECORDS}),
        "typesystem": options.typesystem and _hash([options.typesystem]),
        "pipeline": [_describe_step(step) for step in job.descriptor.steps],
    }
    as_stored: Settings = json.loads(json.dumps(settings, default=str))
    return as_stored


def changes(before: Settings, now: Settings) -> Iterator[str]:
    for key, what in (("ocpipe", "ocpipe's version"), ("formats", "--to"), ("typesystem", "--typesystem's hash")):
        if before[key] != now[key]:
            yield f"{what} was {before[key]} and is now {now[key]}"
    names_before, names_now = ([step["annotator"] for step in settings["pipeline"]] for settings in (before, now))
    if names_before != names_now:
        yield f"the annotators were {names_before} and are now {names_now}"
        return
    for old, new in zip(before["pipeline"], now["pipeline"], strict=True):
        if old["code_and_data_hash"] != new["code_and_data_hash"]:
            yield f"the code, built-in rules or built-in model of {new['annotator']} have changed"
        for name, value in new["parameters"].items():
            old_value, old_hash, new_hash = (
                old["parameters"].get(name),
                old["hashes"].get(name),
                new["hashes"].get(name),
            )
            # The same files may have moved.
            if old_value != value and not (new_hash and old_hash == new_hash):
                yield f"{new['annotator']}.{name} was {old_value} and is now {value}"
            elif old_hash != new_hash:
                yield f"the content of {new['annotator']}.{name} ({value}) has changed"


def _describe_step(step: Step) -> Settings:
    annotator = find_annotator(step.reference)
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
