"""Measures whole runs of `ocpipe process`: speed, memory and disk by format, two workers, and 500,000 notes.

python -m benchmarks.scale [PART]...
"""

import csv
import itertools
import json
import shutil
import subprocess
import tempfile
import time
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

import click
import psutil

from benchmarks.measuring import OCPIPE
from benchmarks.public_data import SHARED, public_texts
from ocpipe.pipeline.formats import format_names
from ocpipe.pipeline.note import Note
from ocpipe.pipeline.pipeline import BATCH_SIZE
from ocpipe.pipeline.run.folder import open_ledger
from ocpipe.pipeline.run.identity import facts_of
from ocpipe.pipeline.run.ledger import LEDGER_FILE


class Measured(NamedTuple):
    """`memory` holds samples in MB, of the main process and of its largest worker."""

    seconds: float
    main_cpu_seconds: float
    memory: list[tuple[float, float]]
    counts: dict

    def peaks(self, parts: int = 1) -> str:
        size = -(-len(self.memory) // parts)
        stretches = [self.memory[start : start + size] for start in range(0, len(self.memory), size)]
        main, worker = (", ".join(f"{max(sample[i] for sample in part):.0f}" for part in stretches) for i in (0, 1))
        return f"{main} | {worker}"


def process(folder: Path, *arguments: object) -> Measured:
    started, memory, cpu = time.perf_counter(), [], 0.0
    running = psutil.Popen([*OCPIPE, "process", *arguments, "--output=out"], cwd=folder, stdout=subprocess.DEVNULL)
    while running.poll() is None:
        try:
            workers = [child.memory_info().rss for child in running.children()]
            memory.append((running.memory_info().rss / 1e6, max(workers, default=0) / 1e6))
            cpu = sum(running.cpu_times()[:2])
        except psutil.NoSuchProcess:
            pass
        time.sleep(0.2)
    seconds = time.perf_counter() - started
    return Measured(seconds, cpu, memory, json.loads((folder / "out/run.json").read_text())["counts"])


def write_notes(folder: Path, count: int, characters: int | None = None) -> None:
    """Each note ends in a word never seen before, so that a vocabulary that only grows would show."""
    texts = (f"{text[:characters]} mass w{n}" for n, text in enumerate(itertools.cycle(public_texts())))
    with (folder / "notes.csv").open("w", newline="") as file:
        csv.writer(file).writerows(itertools.chain([("note_id", "text")], zip(range(count), texts, strict=False)))


def bytes_in(folder: Path) -> int:
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())


def formats(folder: Path, count: int = 3000) -> None:
    write_notes(folder, count)
    print(
        "| format | notes/s | main's CPU, ms a note | main, MB | worker, MB | output, kB a note | ledger, kB a note |"
    )
    print("|---|---|---|---|---|---|---|")
    for name in format_names():
        run = process(folder, "notes.csv", "--workers=2", f"--to={name}")
        sizes = " | ".join(f"{bytes_in(folder / 'out' / part) / count / 1e3:.1f}" for part in (name, ".ocpipe"))
        cost = 1e3 * run.main_cpu_seconds / count
        print(f"| `{name}` | {count / run.seconds:.0f} | {cost:.2f} | {run.peaks()} | {sizes} |", flush=True)
        shutil.rmtree(folder / "out")


def workers(folder: Path) -> None:
    """All public notes, which must pass without a failure."""
    corpora = SHARED / "corpora"
    sources = [corpora / "tcga/reports.csv", corpora / "tcga/reports_lines.csv", corpora / "mtsamples/notes.jsonl"]
    print("| workers | seconds | written | failed | main, MB by quarter | worker, MB by quarter |\n" + "|---" * 6 + "|")
    for count in (1, 2):
        run = process(folder, *sources, f"--workers={count}")
        print(f"| {count} | {run.seconds:.1f} | {run.counts['written']:,} | {run.counts['failed']} | {run.peaks(4)} |")
        shutil.rmtree(folder / "out")


def many(folder: Path) -> None:
    """Whole notes, and then very many short ones, since their number alone could make memory grow."""
    print("| written | failed | main, MB by quarter | worker, MB by quarter | ledger, MB |\n" + "|---" * 5 + "|")
    for count, characters in ((40_000, None), (500_000, 150)):
        write_notes(folder, count, characters)
        run = process(folder, "notes.csv", "--workers=1")
        size = bytes_in(folder / "out/.ocpipe") / 1e6
        print(f"| {run.counts['written']:,} | {run.counts['failed']} | {run.peaks(4)} | {size:.0f} |")
        shutil.rmtree(folder / "out")


def ledger_alone(folder: Path, count: int = 2_000_000) -> None:
    """Times the ledger's work alone, as a run to `xmi` does it."""
    started = time.process_time()
    with closing(open_ledger(folder)) as ledger:
        for number in range(count):
            note = Note(str(10**8 + number), str(number), patient_id=str(number // 20))
            stored = ledger.add_note(note.note_id, facts_of(note))
            ledger.add_files(stored.id, [(f"xmi/{stored.stem}.xmi", bytes(8))])
            ledger.set_entries(stored.id, {}, done=True)
            if number % BATCH_SIZE == 0:
                ledger.commit()
        ledger.commit()
    size, memory = (folder / LEDGER_FILE).stat().st_size / 1e6, psutil.Process().memory_info().rss / 1e6
    print(
        f"{count:,} notes: {size:.0f} MB of disk, {memory:.0f} MB of memory, {time.process_time() - started:.0f} CPU s"
    )


PARTS = {part.__name__: part for part in (formats, workers, many, ledger_alone)}


@click.command(help=__doc__)
@click.argument("parts", nargs=-1, type=click.Choice(list(PARTS)))
def main(parts: tuple[str, ...]) -> None:
    with tempfile.TemporaryDirectory() as folder:
        for name in parts or PARTS:
            PARTS[name](Path(folder))
            print(flush=True)


if __name__ == "__main__":
    main()
