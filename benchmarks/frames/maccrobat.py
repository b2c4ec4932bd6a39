"""A new schema from an annotation.conf alone, on the human labels of MACCROBAT (Caufield et al. 2019, CC BY 4.0).

python -m benchmarks.frames.maccrobat FOLDER [--epochs N] [--score-on dev]

Its disease, sign and procedure events become triggers, and what has a MODIFY relation to one becomes an element.
FOLDER gets the converted brat folders and the model.
"""

import argparse
import shutil
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from benchmarks.frames.review import evaluate, f1
from benchmarks.measuring import OCPIPE, measure
from benchmarks.public_data import SHARED

CORPUS = SHARED / "corpora" / "maccrobat"
FRAMES = ("Disease_disorder", "Sign_symptom", "Diagnostic_procedure", "Therapeutic_procedure")
FEWEST_CASES = 20  # of a role in a frame, in the training split


class Span(NamedTuple):
    label: str
    pieces: str
    text: str


def read_frames(path: Path) -> dict[Span, list[Span]]:
    """MACCROBAT's events have no arguments: its relations say what modifies them."""
    lines = [line.split("\t") for line in path.read_text(encoding="utf-8").split("\n") if line]
    spans = {name: Span(*body.split(" ", 1), rest[0]) for name, body, *rest in lines if name[0] == "T"}
    spans |= {name: spans[body.split()[0].partition(":")[2]] for name, body, *_ in lines if name[0] == "E"}
    frames: dict[Span, list[Span]] = {span: [] for span in spans.values() if span.label in FRAMES}
    for name, body, *_ in lines:
        if name[0] == "R" and body.startswith("MODIFY "):
            modifier, modified = (spans[argument.partition(":")[2]] for argument in body.split()[1:3])
            if modified in frames and modifier not in (modified, *frames[modified]):
                frames[modified].append(modifier)
    return frames


def common_roles() -> dict[str, list[str]]:
    notes = map(read_frames, sorted((CORPUS / "train").glob("*.ann")))
    cases = Counter((trigger.label, e.label) for note in notes for trigger, elements in note.items() for e in elements)
    # brat cannot give one name to both an event and an entity.
    common = sorted(pair for pair, count in cases.items() if count >= FEWEST_CASES and pair[1] not in FRAMES)
    return {frame: [role for owner, role in common if owner == frame] for frame in FRAMES}


def write_split(split: str, roles: dict[str, list[str]], folder: Path) -> Path:
    folder.mkdir(parents=True)
    entities = sorted({role for listed in roles.values() for role in listed})
    events = [frame + "\t" + ", ".join(f"{role}*:{role}" for role in listed) for frame, listed in roles.items()]
    conf = ["[entities]", *entities, "[relations]", "[events]", *events, "[attributes]"]
    (folder / "annotation.conf").write_text("\n".join(conf) + "\n", encoding="utf-8")
    for path in sorted((CORPUS / split).glob("*.ann")):
        shutil.copyfile(path.with_suffix(".txt"), folder / f"{path.stem}.txt")
        frames = {t: [e for e in found if e.label in roles[t.label]] for t, found in read_frames(path).items()}
        (folder / path.name).write_text(standoff(frames), encoding="utf-8")
    return folder


def standoff(frames: dict[Span, list[Span]]) -> str:
    spans = dict.fromkeys(span for trigger, elements in frames.items() for span in (trigger, *elements))
    names = {span: f"T{number}" for number, span in enumerate(spans, 1)}
    lines = [f"{name}\t{span.label} {span.pieces}\t{span.text}" for span, name in names.items()]
    for number, (trigger, elements) in enumerate(frames.items(), 1):
        seen: Counter[str] = Counter()
        arguments = []
        for element in elements:
            seen[element.label] += 1
            repeat = seen[element.label] if seen[element.label] > 1 else ""  # brat writes Theme, Theme2
            arguments.append(f"{element.label}{repeat}:{names[element]}")
        lines.append(f"E{number}\t" + " ".join([f"{trigger.label}:{names[trigger]}", *arguments]))
    return "\n".join(lines) + "\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--epochs", type=int, default=15)
    parser.add_argument("--score-on", choices=["dev", "test"], default="test")
    given = parser.parse_args()
    roles, model = common_roles(), given.folder / "model"
    splits = {split: write_split(split, roles, given.folder / split) for split in {"train", "dev", given.score_on}}
    options = ["--validation", splits["dev"], "--output", model, "--epochs", given.epochs]
    cost = measure([*OCPIPE, "train", "frames", splits["train"], *options], Path.cwd())
    evaluation = evaluate(splits[given.score_on], model)
    print(f"{cost.printed}\nTraining took {cost.cpu_seconds:.0f} CPU seconds. F1 on the {given.score_on} split:\n")
    print("| | gold | exact | overlapping |\n|---|---|---|---|")
    for setting in (evaluation.end_to_end, evaluation.given_triggers):
        for row, exact in setting.exact.items():
            if exact.gold >= FEWEST_CASES and not (row.of == "elements" and row.frame):
                name = f"{setting.name}: {row.frame or row.role or row.of}"
                print(f"| {name} | {exact.gold} | {f1(exact)} | {f1(setting.overlapping[row])} |")


if __name__ == "__main__":
    main()
