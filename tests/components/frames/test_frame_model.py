import shutil

import pytest

from ocpipe.components.frames.description import CHECKPOINT, DESCRIPTION, WEIGHTS, model_folder
from ocpipe.components.frames.model import load_model
from ocpipe.pipeline.errors import OcpipeError


def test_the_shipped_weights_are_under_20_mb():
    assert sum(path.stat().st_size for path in model_folder(None).iterdir()) < 20_000_000


@pytest.mark.parametrize(
    ("name", "change", "message"),
    [
        (WEIGHTS, lambda content: content[:100_000], "cut short"),
        (DESCRIPTION, lambda content: content[:1000], "damaged"),
        (DESCRIPTION, lambda content: b"[]", "damaged"),
        (DESCRIPTION, lambda content: content.replace(b"frames-2", b"frames-9"), "format version 9"),
        (DESCRIPTION, lambda content: content.replace(b'"words": [', b'"words": ["x", '), "does not fit"),
    ],
)
def test_a_damaged_model_is_refused(tmp_path, name, change, message):
    folder = shutil.copytree(model_folder(None), tmp_path / "model")
    (folder / name).write_bytes(change((folder / name).read_bytes()))
    with pytest.raises(OcpipeError, match=message):
        load_model(folder)


def test_unfinished_training_is_named_as_such(tmp_path):
    (tmp_path / CHECKPOINT).touch()
    with pytest.raises(OcpipeError, match="unfinished training"):
        load_model(tmp_path)
