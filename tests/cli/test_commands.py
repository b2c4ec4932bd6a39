import os
import shutil
from pathlib import Path


def test_check_shows_the_pipeline_or_its_errors(ocpipe_command):
    assert "  - cui_mapper lexicon=[oncology]" in ocpipe_command("check", "frames.yaml").stdout
    refused = ocpipe_command("check", "frame.yaml")
    assert refused.returncode == 2
    assert refused.stderr.endswith("Did you mean 'frames.yaml'?\n")


def test_a_plug_in_is_found_by_its_entry_point(ocpipe_command, tmp_path):
    shutil.copy(Path(__file__).parents[1] / "faulty.py", tmp_path)
    (tmp_path / "faulty-1.dist-info").mkdir()
    (tmp_path / "faulty-1.dist-info/METADATA").write_text("Name: faulty\nVersion: 1\n")
    (tmp_path / "faulty-1.dist-info/entry_points.txt").write_text("[ocpipe.annotators]\nfaulty = faulty:Faulty\n")
    environment = os.environ | {"PYTHONPATH": str(tmp_path)}
    assert "Marks each note's first word." in ocpipe_command("components", env=environment).stdout
    described = ocpipe_command("components", "faulty", env=environment).stdout
    assert "- `pause` (a number; default `0.0`): Seconds for each batch." in described
