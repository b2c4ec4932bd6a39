"""Reads frame schemas."""

from pathlib import Path

import ocpipe.typesystem
from ocpipe.pipeline.errors import OcpipeError, suggest
from ocpipe.pipeline.yaml_files import read_yaml
from ocpipe.typesystem.schema import FrameSchema

BUILT_IN_SCHEMAS = {path.stem: path for path in Path(ocpipe.typesystem.__file__).with_name("schemas").glob("*.yaml")}


def load_schema(name_or_path: str | Path = "cancer") -> FrameSchema:
    """A built-in schema (`cancer`, `paper`) or the one in a YAML file."""
    path = BUILT_IN_SCHEMAS.get(str(name_or_path), Path(name_or_path))
    if not path.is_file():
        raise OcpipeError(f"There is no schema '{name_or_path}'. {suggest(str(name_or_path), BUILT_IN_SCHEMAS)}")
    try:
        return FrameSchema.from_data(read_yaml(path))
    except ValueError as error:
        raise OcpipeError(f"{path}: {error}.") from None
