"""Negation and heading F1 beside medspaCy's, on the public corpora in ../shared.

Run from the repository's root: python -m benchmarks.rule_accuracy [--tuning-only]
"""

import json
import re
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

import ocpipe
from benchmarks.peers import peer_python
from benchmarks.public_data import SHARED
from ocpipe.pipeline.spans import Span
from ocpipe.typesystem import ctakes, own

CORPORA = SHARED / "corpora"
# A text with either `spans`, of which those in `gold` are negated, or no `spans` and its headings in `gold`.
Example = dict[str, Any]


def negex(parity: int) -> Iterator[Example]:
    """The kit's rows with an odd or even number. A row whose concept is not in its sentence is left out."""
    for line in (CORPORA / "negex/rsAnnotations-1-120-random.txt").read_text("latin-1").split("\n")[1:]:
        if line and int((fields := line.split("\t"))[0]) % 2 == parity:
            _, concept, text, status, *_ = fields
            pattern = r"\s+".join(map(re.escape, concept.upper().split()))
            for spelling in (rf"(?<!\w){pattern}(?!\w)", pattern, f"(?i){pattern}"):
                if match := re.search(spelling, text):
                    yield {"text": text, "spans": [match.span()], "gold": [match.span()] * (status == "Negated")}
                    break


def maccrobat(split: str) -> Iterator[Example]:
    """Signs, symptoms and diseases in whole case reports; negated where POLARITY is NEG."""
    for path in sorted((CORPORA / "maccrobat" / split).glob("*.ann")):
        lines = path.read_text("utf-8")
        spans = {
            name: (int(begin), int(end))
            for name, begin, end in re.findall(
                r"^(T\d+)\t(?:Sign_symptom|Disease_disorder) (\d+) (?:[\d;]+ )*(\d+)\t", lines, re.M
            )
        }
        triggers = dict(re.findall(r"^(E\d+)\t\w+:(T\d+)", lines, re.M))
        negated = {triggers.get(name, name) for name in re.findall(r"^A\d+\tPOLARITY (\w+) NEG$", lines, re.M)}
        text = path.with_suffix(".txt").read_bytes().decode()
        yield {
            "text": text,
            "spans": sorted(set(spans.values())),
            "gold": {spans[name] for name in negated & spans.keys()},
        }


def mtsamples(split: str, line_break: str = "\n") -> Iterator[Example]:
    with (CORPORA / "mtsamples/notes.jsonl").open(encoding="utf-8") as file:
        for note in map(json.loads, file):
            if note["split"] == split:
                yield {"text": note["text"].replace("\n", line_break), "gold": note["bold_spans"]}


def by_ocpipe(examples: list[Example]) -> Iterator[list[Span]]:
    pipeline = ocpipe.load("assertion.yaml")
    for example in examples:
        document = ocpipe.Document(example["text"])
        mentions = [document.add(own.SPAN, begin, end) for begin, end in example.get("spans", ())]
        pipeline(document)
        negated = [mention for mention in mentions if mention.polarity == ctakes.NEGATED]
        yield [(found.begin, found.end) for found in (negated if "spans" in example else document.select(own.HEADING))]


def by_medspacy(examples: list[Example]) -> Iterator[list[Span]]:
    questions = json.dumps([{key: example.get(key) for key in ("text", "spans")} for example in examples])
    command = [peer_python("medspacy"), "-I", Path(__file__).with_name("rule_accuracy_medspacy.py")]
    answers = subprocess.run(command, input=questions, stdout=subprocess.PIPE, text=True, check=True).stdout
    for spans in json.loads(answers.splitlines()[-1]):
        yield [(begin, end) for begin, end in spans]


def scores(examples: list[Example], answers: list[list[Span]]) -> str:
    """Headings count by overlap, negated spans exactly."""
    right = predicted = recalled = expected = 0
    for example, found in zip(examples, answers, strict=True):
        gold = example["gold"]
        pairs = [
            (ours, tuple(theirs))
            for ours in found
            for theirs in gold
            if (ours == theirs if "spans" in example else ours[0] < theirs[1] and theirs[0] < ours[1])
        ]
        right, recalled = right + len({ours for ours, _ in pairs}), recalled + len({theirs for _, theirs in pairs})
        predicted, expected = predicted + len(found), expected + len(gold)
    precision, recall = right / predicted, recalled / expected
    return f"{2 * precision * recall / (precision + recall):.3f} ({precision:.3f}, {recall:.3f})"


@click.command(help=__doc__)
@click.option("--tuning-only", is_flag=True, help="Leave out the held-out parts, as one should while changing rules.")
def main(tuning_only: bool) -> None:
    tasks = {
        "Negation, NegEx kit, odd rows": negex(1),
        "Negation, MACCROBAT train": maccrobat("train"),
        "Negation, MACCROBAT dev": maccrobat("dev"),
    }
    if tuning_only:
        tasks["Headings, MTSamples dev"] = mtsamples("dev")
    else:
        tasks |= {
            "Negation, NegEx kit, even rows (held out)": negex(0),
            "Negation, MACCROBAT test (held out)": maccrobat("test"),
            "Headings, MTSamples test (held out)": mtsamples("test"),
            "The same without line breaks": mtsamples("test", " "),
        }
    parts = {name: list(examples) for name, examples in tasks.items()}
    everything = [example for examples in parts.values() for example in examples]
    tools = by_ocpipe(everything), by_medspacy(everything)
    print("| F1 (precision, recall) | to find | ocpipe | medspaCy 1.3.1 |\n|---|---|---|---|")
    for name, examples in parts.items():
        cells = [scores(examples, [next(answers) for _ in examples]) for answers in tools]
        print(f"| {name} | {sum(len(example['gold']) for example in examples):,} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
