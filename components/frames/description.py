"""What can be known of a frame model without loading torch."""

import json
from pathlib import Path
from typing import Any

from ocpipe.pipeline.errors import OcpipeError
from ocpipe.pipeline.version import check_format_version
from ocpipe.typesystem.schema import FrameSchema

_KIND, _FORMAT_VERSION = "ocpipe-frames-", 1
FORMAT = f"{_KIND}{_FORMAT_VERSION}"
DESCRIPTION = "model.json"
WEIGHTS = "weights.safetensors"
CHECKPOINT = "checkpoint.safetensors"
CURVE = "learning_curve.csv"
SHIPPED = "cancer"


def model_folder(model: str | Path | None) -> Path:
    return Path(__file__).parent / "weights" if model in (None, SHIPPED) else Path(model or "")


def read_description(folder: Path) -> tuple[FrameSchema, dict[str, Any]]:
    path = folder / DESCRIPTION
    if not path.is_file() and (folder / CHECKPOINT).is_file():
        raise OcpipeError(f"{folder} holds unfinished training. Repeat its `ocpipe train frames` command to finish.")
    if not path.is_file():
        raise OcpipeError(
            f"{folder} is no frame model: give the folder that `ocpipe train frames` wrote {DESCRIPTION} to."
        )
    try:
        description = json.loads(path.read_bytes())
        check_format_version(str(description["format"]).removeprefix(_KIND), _FORMAT_VERSION, path)
        return FrameSchema.from_data(description["schema"]), description
    except (OSError, KeyError, TypeError, ValueError) as error:
        raise OcpipeError(f"{path} is damaged, or does not describe a frame model.") from error
