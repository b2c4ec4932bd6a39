from pathlib import Path

import pytest
from click.testing import CliRunner

from ocpipe import OcpipeError
from ocpipe.cli import main
from ocpipe.pipeline.run.reading import read_run

SAMPLE = Path(__file__).parents[3] / "corpora" / "sample"


def test_workers_read_the_same_records_from_xmi_and_name_a_damaged_file(tmp_path):
    CliRunner().invoke(main, ["process", str(SAMPLE), "-d", "concepts.yaml", "-o", str(tmp_path)])
    alone = list(read_run(tmp_path))
    assert len(alone) == 12
    assert alone == list(read_run(tmp_path / "xmi", workers=2))
    damaged = next((tmp_path / "xmi").rglob("*.xmi"))
    damaged.write_bytes(damaged.read_bytes()[:500])
    for workers in (1, 2):
        with pytest.raises(OcpipeError, match=damaged.name):
            list(read_run(tmp_path / "xmi", workers))
