"""Helpers for tests that run `ocpipe process` in real processes."""

import json
import shutil
import subprocess
import sys
import time
from pathlib import Path


class Workplace:
    """A folder with `notes/`, and `faulty.yaml` whose annotator is in tests/faulty.py."""

    def __init__(self, folder):
        self.folder = folder
        (folder / "notes").mkdir()
        shutil.copy(Path(__file__).with_name("faulty.py"), folder)
        (folder / "faulty.yaml").write_text("pipeline:\n  - faulty:Faulty\n")

    def write(self, **texts):
        for note_id, text in texts.items():
            (self.folder / "notes" / f"{note_id}.txt").write_text(text)

    def write_many(self, count):
        self.write(**{f"n{number:03}": f"Note {number} shows a mass." for number in range(count)})

    def start(self, *arguments, output="out", source="notes", **options):
        command = [sys.executable, "-m", "ocpipe", "process", "-d", "faulty.yaml", source, "-o", output, *arguments]
        return subprocess.Popen(
            command, cwd=self.folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, **options
        )

    def run(self, *arguments, status=0, **options):
        process = self.start(*arguments, **options)
        printed = process.communicate()[0]
        assert process.returncode == status, printed
        assert "Traceback" not in printed
        return printed

    def counts(self, output="out"):
        counts = json.loads((self.folder / output / "run.json").read_text())["counts"]
        assert counts.pop("read") == sum(counts.values())
        return {name: count for name, count in counts.items() if count}

    def errors(self, output="out"):
        return [json.loads(line) for line in (self.folder / output / "errors.jsonl").read_text().splitlines()]

    def output(self, output="out"):
        """Every file of every format, with its content."""
        root = self.folder / output
        files = (path for path in root.glob("[!.]*/**/*") if path.is_file())
        return {path.relative_to(root).as_posix(): path.read_bytes() for path in files}

    def wait_for_files(self, count, process, output="out"):
        while len(list((self.folder / output).glob("xmi/*.xmi"))) < count:
            assert process.poll() is None, process.communicate()[0]
            time.sleep(0.005)
