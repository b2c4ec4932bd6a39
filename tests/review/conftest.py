import json

import pytest
from click.testing import CliRunner

from ocpipe.cli import main


@pytest.fixture
def command(tmp_path, monkeypatch):
    """Runs a command in this process, so that torch is imported once, and gives what it printed."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, status=0):
        result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result.output

    return run


@pytest.fixture
def write_jsonl(tmp_path):
    def write(name, *items):
        (tmp_path / name).write_text("".join(json.dumps(item) + "\n" for item in items))
        return tmp_path / name

    return write
