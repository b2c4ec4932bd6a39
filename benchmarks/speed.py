"""Times ocpipe beside medspaCy and EDS-NLP: one run, one core, the same notes and the same 38,000 names.

python -m benchmarks.speed [--notes 10000] [--repeats 3]
"""

import csv
import json
import os
import sys
import tempfile
from pathlib import Path

import click

from benchmarks.measuring import OCPIPE, Cost, in_child, measure
from benchmarks.peers import peer_python
from benchmarks.public_data import NAMES, public_texts

IN_MEMORY = Path(__file__).with_name("speed_in_memory.py")


def write_inputs(folder: Path, notes: int) -> int:
    """Returns the number of words in notes.csv."""
    texts = public_texts()
    (folder / "texts.json").write_text(json.dumps({"warm_up": texts[-200:], "timed": texts[:1000]}))
    (folder / "one.txt").write_text(texts[0])
    with (folder / "notes.csv").open("w", newline="") as file:
        csv.writer(file).writerows([("note_id", "text"), *enumerate(texts[:notes])])
    return sum(len(text.split()) for text in texts[:notes])


@click.command(help=__doc__)
@click.option("--notes", default=10_000, help="For the command-line runs.")
@click.option("--repeats", default=3, help="The best of these counts, for peers and ocpipe alike.")
def main(notes: int, repeats: int) -> None:
    pythons = {"medspacy": peer_python("medspacy"), "edsnlp": peer_python("edsnlp"), "ocpipe": sys.executable}
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        words = in_child(write_inputs, folder, notes)
        measure([*OCPIPE, "lexicon", "build", NAMES, "--output", "lexicon"], folder)

        def best(*command: object) -> Cost:
            return min(measure(command, folder) for _ in range(repeats))

        def process(descriptor: str, source: str, *options: str) -> Cost:
            return best(*OCPIPE, "process", "-d", descriptor, source, "--workers=1", "--overwrite", *options)

        rates = dict.fromkeys(pythons, 0.0)
        for name in list(pythons) * repeats:
            printed = measure([pythons[name], IN_MEMORY, name, "texts.json", NAMES, "lexicon"], folder).printed
            result = json.loads(printed.splitlines()[-1])
            print(f"{name}: {result}", file=sys.stderr)
            rates[name] = max(rates[name], result["words_a_second"])
        concepts = process("concepts.yaml", "notes.csv", "--to=jsonl", "--set=cui_mapper.lexicon=lexicon", "-o", "c")
        frames = process("frames.yaml", "notes.csv", "--set=cui_mapper.lexicon=lexicon", "-o", "f")

        print("| work | words/s | times EDS-NLP | times medspaCy |\n|---|---|---|---|")
        for work, rate in (
            ("medspaCy, its quickest rules, in memory", rates["medspacy"]),
            ("EDS-NLP, in memory", rates["edsnlp"]),
            ("`concepts.yaml`, in memory", rates["ocpipe"]),
            (f"`concepts.yaml`, command line, {notes:,} notes from CSV to `jsonl`", words / concepts.seconds),
            (f"`frames.yaml`, command line, {notes:,} notes from CSV to `xmi`", words / frames.seconds),
        ):
            print(
                f"| {work} | {round(rate, -3):,.0f} | {rate / rates['edsnlp']:.1f} | {rate / rates['medspacy']:.1f} |"
            )
        print("\n| start-up | seconds |\n|---|---|")
        for arguments in ("--help", "check frames.yaml", "components"):
            print(f"| `ocpipe {arguments}` | {best(*OCPIPE, *arguments.split()).seconds:.2f} |")
        print(f"| importing torch and spaCy | {best(sys.executable, '-c', 'import torch, spacy').seconds:.2f} |")
        print(f"| one note through `frames.yaml` | {process('frames.yaml', 'one.txt', '-o', 'one').seconds:.2f} |")
        print(f"\nA worker's peak: {frames.megabytes:.0f} MB (frames), {concepts.megabytes:.0f} MB (concepts).")


if __name__ == "__main__":
    main()
