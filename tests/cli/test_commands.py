import os
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

from ocpipe.cli import _options, main


def installed(folder, entry_point):
    """An environment in which a package offers this entry point."""
    (folder / "faulty-1.dist-info").mkdir()
    (folder / "faulty-1.dist-info/METADATA").write_text("Name: faulty\nVersion: 1\n")
    (folder / "faulty-1.dist-info/entry_points.txt").write_text(f"[ocpipe.annotators]\n{entry_point}\n")
    return os.environ | {"PYTHONPATH": os.pathsep.join([str(folder), os.environ.get("PYTHONPATH", "")])}


def test_check_shows_the_pipeline_or_its_errors(ocpipe_command):
    assert "  - cui_mapper lexicon=[oncology]" in ocpipe_command("check", "frames.yaml").stdout
    refused = ocpipe_command("check", "frame.yaml")
    assert refused.returncode == 2
    assert refused.stderr.endswith("Did you mean 'frames.yaml'?\n")


def test_a_plug_in_is_found_by_its_entry_point(ocpipe_command, tmp_path):
    shutil.copy(Path(__file__).parents[1] / "faulty.py", tmp_path)
    environment = installed(tmp_path, "faulty = faulty:Faulty")
    assert "Marks each note's first word." in ocpipe_command("components", env=environment).stdout
    described = ocpipe_command("components", "faulty", env=environment).stdout
    assert "- `pause` (a number; default `0.0`): Seconds for each batch." in described


def test_a_broken_plug_in_hides_no_other_annotator(ocpipe_command, tmp_path):
    listed = ocpipe_command("components", env=installed(tmp_path, "broken = absent:Thing")).stdout
    assert "Unusable: 'absent:Thing' cannot be imported" in listed
    assert "sectionizer" in listed


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        ("proces", "Did you mean 'process'?"),
        ("train frame", "Did you mean 'frames'?"),
        ("process concepts.yaml notes", "Write --descriptor concepts.yaml."),
        ("process notes --to xmi html", "write --to html."),
        ("process notes.csv --query SELECT", "--query needs a database URL"),
        ("process notes --set lexicon=terms.csv", "such as cui_mapper.lexicon=terms.csv."),
        ("process notes --set cui_mapper.lexicon=absent.csv", "Error: --set cui_mapper.lexicon: there is no file"),
        ("process notes --set classifier.model=model", "Use a descriptor that lists it"),
        ("process absent --descriptor recurrence.yaml", "For its study, use ocpipe experiment."),
        ("components ecog", "Write one of your own as module:Class."),
        ("lexicon build absent.csv -o absent.lexicon", "absent.csv"),
        ("check recurrence.yaml --set study.modles={}", "Did you mean 'models'?"),
    ],
)
def test_usual_mistakes_get_advice(arguments, advice):
    result = CliRunner().invoke(main, arguments.split())
    assert (result.exit_code, advice in result.stderr) == (2, True), result.output


def test_check_looks_inside_a_study(tmp_path):
    (tmp_path / "d.yaml").write_text("extends: concepts.yaml\nstudy:\n  lable: outcome\n")
    assert "d.yaml:3: study.lable" in CliRunner().invoke(main, ["check", str(tmp_path / "d.yaml")]).stderr


def test_the_workers_fit_a_containers_quota(tmp_path, monkeypatch):
    monkeypatch.setattr(_options, "_CPU_QUOTA", tmp_path / "cpu.max")
    monkeypatch.setattr(_options.os, "sched_getaffinity", lambda _: range(64), raising=False)
    for quota, workers in (("max 100000", 64), ("250000 100000", 3)):
        (tmp_path / "cpu.max").write_text(quota)
        assert _options._all_cores() == workers
