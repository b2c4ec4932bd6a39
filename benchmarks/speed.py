"""Times ocpipe beside medspaCy and EDS-NLP: one run, one core, the same notes and the same 38,000 names.

python -m benchmarks.speed [--notes 10000] [--repeats 3]
"""

import csv
import json
import os
import shutil
import sys
import tempfile
from pathlib import Path

import click

from benchmarks.measuring import OCPIPE, in_child, measure
from benchmarks.peers import peer_python
from benchmarks.public_data import NAMES, public_texts

IN_MEMORY = Path(__file__).with_name("speed_in_memory.py")
MEDSPACY, EDSNLP = "medspaCy, its quickest rules, in memory", "EDS-NLP, in memory"


def write_inputs(folder: Path, notes: int) -> int:
    """Returns the number of words in notes.csv."""
    texts = public_texts()
    (folder / "texts.json").write_text(json.dumps({"warm_up": texts[-200:], "timed": texts[:1000]}))
    (folder / "one.txt").write_text(texts[0])
    with (folder / "notes.csv").open("w", newline="") as file:
        csv.writer(file).writerows([("note_id", "text"), *enumerate(texts[:notes])])
    return sum(len(text.split()) for text in texts[:notes])


def in_memory_rate(python: object, tool: str, folder: Path) -> float:
    printed = measure([python, IN_MEMORY, tool, "texts.json", NAMES, "lexicon"], folder).printed
    return json.loads(printed.splitlines()[-1])["words_a_second"]


def process(descriptor: str, source: str, *options: str) -> list[object]:
    return [*OCPIPE, "process", "-d", descriptor, source, "--workers=1", "--overwrite", "-o", "out", *options]


def print_rates(folder: Path, notes: int, words: int, repeats: int) -> None:
    """Each round times everything, so that a machine that slows down does so for all."""
    in_memory = {
        MEDSPACY: (peer_python("medspacy"), "medspacy"),
        EDSNLP: (peer_python("edsnlp"), "edsnlp"),
        "`concepts.yaml`, in memory": (sys.executable, "ocpipe"),
    }
    commands = {
        f"`{descriptor}`, command line, {notes:,} notes from CSV to `{to}`": process(
            descriptor, "notes.csv", f"--to={to}", "--set=cui_mapper.lexicon=lexicon"
        )
        for descriptor, to in (("concepts.yaml", "jsonl"), ("frames.yaml", "xmi"))
    }
    rounds, megabytes = [], 0.0
    for _ in range(repeats):
        rates = {work: in_memory_rate(python, tool, folder) for work, (python, tool) in in_memory.items()}
        for work, command in commands.items():
            cost = measure(command, folder)
            shutil.rmtree(folder / "out")
            rates[work], megabytes = words / cost.seconds, max(megabytes, cost.megabytes)
        rounds.append(rates)
    best = {work: max(rates[work] for rates in rounds) for work in rounds[0]}
    print("| work | words/s | slowest round | times EDS-NLP | times medspaCy |\n|---|---|---|---|---|")
    for work, rate in best.items():
        slowest = min(rates[work] for rates in rounds)
        ratios = f"{rate / best[EDSNLP]:.1f} | {rate / best[MEDSPACY]:.1f}"
        print(f"| {work} | {round(rate, -3):,.0f} | {round(slowest, -3):,.0f} | {ratios} |")
    print(f"\nA worker's peak memory: {megabytes:.0f} MB.\n")


def print_start_up(folder: Path, repeats: int) -> None:
    commands = {
        f"`ocpipe {words}`": [*OCPIPE, *words.split()] for words in ("--help", "check frames.yaml", "components")
    }
    commands["Importing torch and spaCy"] = [sys.executable, "-c", "import torch, spacy"]
    commands["One note through `frames.yaml`"] = process("frames.yaml", "one.txt")
    print("| start-up | seconds |\n|---|---|")
    for work, command in commands.items():
        print(f"| {work} | {min(measure(command, folder).seconds for _ in range(repeats)):.2f} |")


@click.command(help=__doc__)
@click.option("--notes", default=10_000, help="For the command-line runs.")
@click.option("--repeats", default=3, help="The best of these counts, for peers and ocpipe alike.")
def main(notes: int, repeats: int) -> None:
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        words = in_child(write_inputs, folder, notes)
        measure([*OCPIPE, "lexicon", "build", NAMES, "--output", "lexicon"], folder)
        print_rates(folder, notes, words, repeats)
        print_start_up(folder, repeats)


if __name__ == "__main__":
    main()
