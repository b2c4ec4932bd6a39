"""What can be known of a frame model without loading torch."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

from ocpipe.components.frames.architecture import Architecture
from ocpipe.components.frames.task import Task
from ocpipe.pipeline.errors import OcpipeError
from ocpipe.pipeline.version import check_format_version
from ocpipe.typesystem.frame_kinds import EVENTS, FRAME_KINDS, FRAMES, FrameKind

_FORMAT, _FORMAT_VERSION = "ocpipe-frames-", 2
DESCRIPTION = "model.json"
WEIGHTS = "weights.safetensors"
CHECKPOINT = "checkpoint.safetensors"
CURVE = "learning_curve.csv"
SHIPPED = "cancer"


@dataclass(frozen=True)
class Description:
    """A model has a task for each kind of frame that it finds, and a vector for each of its words."""

    tasks: dict[FrameKind, Task]
    architecture: Architecture
    words: list[str]

    def save(self, folder: Path) -> None:
        stored = {
            "format": f"{_FORMAT}{_FORMAT_VERSION}",
            "architecture": asdict(self.architecture),
            "tasks": {kind.name: task.to_data() for kind, task in self.tasks.items()},
            "words": self.words,
        }
        (folder / DESCRIPTION).write_text(json.dumps(stored) + "\n", encoding="utf-8")


def model_folder(model: str | Path | None) -> Path:
    return Path(__file__).parent / "weights" if model in (None, SHIPPED) else Path(model or "")


def event_model(model: str | None) -> str:
    """Returns the model if it finds events, and otherwise the shipped one."""
    return model if model and EVENTS in read_description(model_folder(model)).tasks else SHIPPED


def read_description(folder: Path) -> Description:
    path = folder / DESCRIPTION
    if not path.is_file() and (folder / CHECKPOINT).is_file():
        raise OcpipeError(f"{folder} holds unfinished training. Repeat its `ocpipe train frames` command to finish.")
    if not path.is_file():
        raise OcpipeError(
            f"{folder} is no frame model: give the folder that `ocpipe train frames` wrote {DESCRIPTION} to."
        )
    try:
        stored = json.loads(path.read_bytes())
        version = str(stored["format"]).removeprefix(_FORMAT)
        if version == "1":  # it had one task, whose keys stood at the top
            stored["tasks"] = {FRAMES.name: stored}
        else:
            check_format_version(version, _FORMAT_VERSION, path)
        tasks = {kind: Task.from_data(task) for kind in FRAME_KINDS if (task := stored["tasks"].get(kind.name))}
        return Description(tasks, Architecture(**stored["architecture"]), stored["words"])
    except (OSError, AttributeError, KeyError, TypeError, ValueError) as error:
        raise OcpipeError(f"{path} is damaged, or does not describe a frame model.") from error
