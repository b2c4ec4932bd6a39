"""What can be known of a frame model without loading torch."""

import json
from pathlib import Path
from typing import Any

from ocpipe.pipeline.errors import OcpipeError
from ocpipe.typesystem.schema import FrameSchema

FORMAT = "ocpipe-frames-1"
DESCRIPTION = "model.json"
WEIGHTS = "weights.safetensors"
CHECKPOINT = "checkpoint.safetensors"
CURVE = "learning_curve.csv"
SHIPPED = "cancer"


def model_folder(model: str | Path | None) -> Path:
    return Path(__file__).parent / "weights" if model in (None, SHIPPED) else Path(model or "")


def read_description(folder: Path) -> tuple[FrameSchema, dict[str, Any]]:
    path = folder / DESCRIPTION
    if not path.is_file():
        raise OcpipeError(
            f"{folder} is no frame model: give the folder that `ocpipe train frames` wrote {DESCRIPTION} to."
        )
    try:
        description = json.loads(path.read_bytes())
        if description["format"] != FORMAT:
            raise OcpipeError(f"{path} has the format {description['format']!r}; this ocpipe reads {FORMAT!r}.")
        return FrameSchema.from_data(description["schema"]), description
    except (OSError, KeyError, TypeError, ValueError) as error:
        raise OcpipeError(f"{path} is damaged, or does not describe a frame model.") from error
