"""The CUI mapper's precision and recall on 200 random sentences of dev notes, as a model judged them.

python -m benchmarks.concept_accuracy          scores today's mentions against concept_judgements.jsonl
python -m benchmarks.concept_accuracy sample   draws the sentences, without mentions, for listing the targets

A judgement has the sentence's span, the mentions found there that are `right` and `wrong` as [begin, end, code], and
the `targets` for recall as [begin, end, kind]. A target is found if a right mention lies on it. The kind
`other tumour` is one that is benign or whose behaviour is not stated, such as a bare "tumor"; it is scored apart.
"""

import csv
import json
import random
import sys
from collections import Counter
from pathlib import Path
from typing import Any

import ocpipe
from benchmarks.public_data import SHARED, public_notes

JUDGEMENTS = Path(__file__).with_name("concept_judgements.jsonl")
SENTENCES = 200
SEED = 2  # take a new one once the lexicon has been changed by someone who read this sample


def dev_notes() -> dict[str, str]:
    """Without the patients of the published test sets."""
    notes = public_notes()
    reports: list[dict[str, str]] = []
    for name in ("reports.csv", "reports_lines.csv"):
        with (SHARED / "corpora/tcga" / name).open(encoding="utf-8", newline="") as file:
            reports += csv.DictReader(file)
    patients = {report["patient_id"] for report in reports if report.get("published_sets")}
    held_back = {report["note_id"] for report in reports if report["patient_id"] in patients}
    return {note.note_id: note.text for note in notes if note.split == "dev" and note.note_id not in held_back}


def annotate(texts: dict[str, str]) -> dict[str, dict[str, Any]]:
    return dict(zip(texts, map(ocpipe.to_record, ocpipe.load("concepts.yaml").pipe(texts.values())), strict=True))


def mentions_in(record: dict[str, Any], begin: int, end: int) -> list[list[Any]]:
    return [[m["begin"], m["end"], m["code"]] for m in record["mentions"] if begin <= m["begin"] < end]


def sample() -> None:
    records = annotate(dev_notes())
    sentences = [(name, s["begin"], s["end"]) for name, record in records.items() for s in record["sentences"]]
    for name, begin, end in random.Random(SEED).sample(sentences, SENTENCES):
        print(json.dumps({"note_id": name, "begin": begin, "end": end, "text": records[name]["text"][begin:end]}))


def score() -> None:
    judgements = [json.loads(line) for line in JUDGEMENTS.read_text().splitlines()]
    texts = dev_notes()
    records = annotate({judgement["note_id"]: texts[judgement["note_id"]] for judgement in judgements})
    verdicts: Counter[str] = Counter()
    targets: Counter[str] = Counter()
    found: Counter[str] = Counter()
    for judgement in judgements:
        mentions = mentions_in(records[judgement["note_id"]], judgement["begin"], judgement["end"])
        verdicts.update(next((v for v in ("right", "wrong") if m in judgement[v]), "unjudged") for m in mentions)
        right = [mention for mention in mentions if mention in judgement["right"]]
        for begin, end, kind in judgement["targets"]:
            rows = (kind,) if kind == "other tumour" else (kind, "cancers, sites, cancer drugs and procedures")
            targets.update(rows)
            if any(first < end and begin < last for first, last, _ in right):
                found.update(rows)
    judged = verdicts["right"] + verdicts["wrong"]
    print(f"right concept: {verdicts['right']}/{judged} = {verdicts['right'] / judged:.1%}")
    print(f"mentions that have changed since they were judged: {verdicts['unjudged']}")
    for kind, count in targets.most_common():
        print(f"found, {kind}: {found[kind]}/{count} = {found[kind] / count:.1%}")


if __name__ == "__main__":
    sample() if sys.argv[1:] == ["sample"] else score()
