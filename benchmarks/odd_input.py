"""Checks that every annotator and writer is linear: times each on odd notes, at a tenth of the size and in full.

python -m benchmarks.odd_input
"""

import tempfile
import time
from pathlib import Path

import ocpipe
from ocpipe.pipeline.formats import find_writer, format_names

# What is repeated, and how often in the full note.
ODD_NOTES = {
    "5 MB on one line": ("Invasive carcinoma of the left breast, 1.2 cm, is not seen in 2/14 nodes. ", 68_000),
    "100,000 short lines": ("Mass: no\n", 100_000),
    "a sentence with 5,000 triggers": ("no tumor or ", 5_000),
    "digits": ("1234567890", 100_000),
    "numbers": ("104 ", 100_000),
    "sizes": ("1.2 x ", 100_000),
    "punctuation": (".-(:/", 100_000),
    "white space": (" \t \r\n", 100_000),
    "capitals": ("AB ", 100_000),
    "one word": ("carcinoma", 100_000),
    "emoji": ("🙂 mass ", 50_000),
}
DESCRIPTOR = "extends: frames.yaml\npipeline: [keyword_window, weak_labeller]\n"


def seconds_by_stage(pipeline: ocpipe.Pipeline, text: str) -> dict[str, float]:
    document = ocpipe.Document(text)
    starts: dict[str, float] = {}
    pipeline.annotate([document], lambda name: starts.update({name: time.process_time()}))
    for name in format_names():
        starts[name] = time.process_time()
        find_writer(name)(pipeline.schema).render(document)
    ends = [*list(starts.values())[1:], time.process_time()]
    return {name: end - start for (name, start), end in zip(starts.items(), ends, strict=True)}


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "all.yaml").write_text(DESCRIPTOR)
        pipeline = ocpipe.load(Path(folder, "all.yaml"))
    seconds_by_stage(pipeline, "A mass.")
    print("| note | CPU seconds, a tenth | in full | slowest stage | steepest stage over 0.3 s |\n" + "|---" * 5 + "|")
    for name, (piece, count) in ODD_NOTES.items():
        small, full = (seconds_by_stage(pipeline, piece * times) for times in (count // 10, count))
        growth = {stage: full[stage] / small[stage] for stage in full if full[stage] > 0.3}
        steepest = max(growth, key=growth.get, default=None)
        slowest = max(full, key=full.get)
        print(
            f"| {name} | {sum(small.values()):.2f} | {sum(full.values()):.1f} | {slowest}, {full[slowest]:.1f} s | "
            + (f"{steepest}, {growth[steepest]:.0f} times |" if steepest else "none |"),
            flush=True,
        )


if __name__ == "__main__":
    main()
