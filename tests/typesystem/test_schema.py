import pytest

from ocpipe import OcpipeError
from ocpipe.pipeline.schema_files import load_schema
from ocpipe.typesystem.schema import FrameSchema


def test_frames_inherit_the_master_frames_roles():
    schema = load_schema("cancer")
    assert all(schema.allows(frame, "POLARITY") for frame in schema.frames)
    assert not schema.allows("CANCER_DIAGNOSIS", "RESECTABILITY")


def test_the_papers_schema():
    schema = load_schema("paper")
    assert sum(map(len, schema.lexical_units.values())) == 22
    assert "GRADE" not in schema.roles
    assert FrameSchema.from_data(schema.to_data()) == schema


@pytest.mark.parametrize(
    ("text", "message"),
    [("frames: []", "must map"), ("frames: {A: {role: [X]}}", "no keys but"), ("frames: {A: {roles: [X Y]}}", "brat")],
)
def test_a_wrong_schema_names_its_fault(tmp_path, text, message):
    (tmp_path / "schema.yaml").write_text(text)
    with pytest.raises(OcpipeError, match=message):
        load_schema(tmp_path / "schema.yaml")
