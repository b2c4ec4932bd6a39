import json

import pytest

from ocpipe.pipeline.run.reading import read_run
from tests.cohorts import run


class Nights:
    """Runs commands into the folder `out`, each on the files that it is given."""

    def __init__(self, folder):
        self.folder = folder
        self.out = folder / "out"

    def write(self, files):
        for name, content in files.items():
            (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
            (self.folder / name).write_bytes(content.encode() if isinstance(content, str) else content)

    def command(self, *arguments, status=0):
        result = run(*arguments)
        assert result.exit_code == status, result.output
        return result.output

    def process(self, *arguments, status=0, descriptor="convert.yaml"):
        return self.command("process", *arguments, "--descriptor", descriptor, "--output=out", status=status)

    def table(self, content, *arguments, status=0):
        self.write({"export.csv": content})
        return self.process("export.csv", *arguments, status=status)

    def notes(self, *fields):
        return sorted((tuple(record[field] for field in fields) for record in read_run(self.out)), key=str)

    def errors(self, *fields):
        lines = (self.out / "errors.jsonl").read_text().splitlines()
        return [tuple(json.loads(line)[field] for field in fields) for line in lines]

    def counts(self):
        counts = json.loads((self.out / "run.json").read_text())["counts"]
        return counts["written"], counts["skipped"], counts["failed"]


@pytest.fixture
def nights(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Nights(tmp_path)
