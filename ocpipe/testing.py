"""The contract suite that every annotator must pass. Authors of plug-ins call `check_annotator` in their tests."""

import math
import tempfile
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

import orjson

from ocpipe.pipeline.batch import Job, unpack
from ocpipe.pipeline.descriptor import Descriptor, load_descriptor
from ocpipe.pipeline.document import Document
from ocpipe.pipeline.engines.local import LocalEngine
from ocpipe.pipeline.errors import OcpipeError, suggest
from ocpipe.pipeline.inputs import read_notes
from ocpipe.pipeline.note import Note
from ocpipe.pipeline.pipeline import Pipeline
from ocpipe.pipeline.record import to_record
from ocpipe.typesystem.declaration import TOP, is_a

_REPORT = (
    "HISTORY:\nHer mother had ovarian cancer. She started osimertinib on 3 March 2021 for an EGFR L858R mutation.\n\n"
    "DIAGNOSIS:\nLeft breast, mastectomy: invasive ductal carcinoma, grade 2, 1.2 cm, pT1c N0. ER positive.\n"
    "There is no evidence of\nmetastatic carcinoma in two lymph nodes (0/2)."
)
TEXTS = (
    _REPORT,
    "",
    " \n\t ",
    "🙂 İstanbul Straße ﬁbrous. No 🙂 mass.",
    _REPORT.replace("\n", "\r\n"),
    "Page 1\x0cInvasive\x00 carcinoma\x1b.\u2028<b>&amp;</b>",
    "tumor",
)


def check_annotator(
    descriptor: str | Path, name: str, settings: Mapping[str, Any] | None = None, texts: Sequence[str] = ()
) -> None:
    """Checks the annotator of that name, after those before it in the descriptor. Raises AssertionError.

    Give `texts` in which it finds something, if it finds nothing in a short pathology report.
    """
    whole = load_descriptor(descriptor, settings or {})
    names = [step.annotator.name for step in whole.steps]
    if name not in names:
        raise OcpipeError(f"{descriptor} has no annotator '{name}'. {suggest(name, names)}")
    pipeline = Pipeline(Descriptor(whole.files, whole.steps[: names.index(name) + 1]))
    notes = [Note(f"n{n}", text, patient_id="p1", date="2021-04-05") for n, text in enumerate((*texts, *TEXTS))]
    documents = _check_one_pass(pipeline, notes)
    records = [to_record(document) for document in documents]
    _require(_same([to_record(pipeline(note)) for note in notes], records), "gives other results alone than in a batch")
    before = list(map(_census, documents))
    again = list(pipeline.pipe(documents))
    _require(list(map(_census, again)) == before, "adds to its own output when it runs again")
    _require(_same(list(map(to_record, again)), records), "changes its own output when it runs again")
    _check_worker_and_xmi(pipeline.descriptor, notes, records)


def _check_one_pass(pipeline: Pipeline, notes: list[Note]) -> list[Document]:
    annotator = pipeline.annotators[-1]
    documents = [note.open() for note in notes]
    before: list[Counter[str]] = []  # each annotator
    pipeline.annotate(documents, on_start=lambda _: before.append(_census(*documents)))
    added = _census(*documents) - before[-1]
    undeclared = [name for name in added if not any(is_a(name, declared) for declared in annotator.adds)]
    _require(not undeclared, f"adds {undeclared}, which its `adds` does not declare")
    _require(bool(added) or not annotator.adds, "added nothing to any text, so nothing was checked: give `texts`")
    for note, document in zip(notes, documents, strict=True):
        _require(document.text == document.cas.sofa_string == note.text, "altered the text")
    return documents


def _check_worker_and_xmi(descriptor: Descriptor, notes: list[Note], records: list[Any]) -> None:
    with closing(LocalEngine(1)) as engine, tempfile.TemporaryDirectory() as folder:
        engine.start(Job(descriptor, ("jsonl", "xmi")), batches=1)
        for outcome, record in zip(next(engine.run([notes])), records, strict=True):
            _require(outcome.failure is None, f"fails in a worker process: {outcome.failure}")
            in_worker = orjson.loads(unpack(outcome.rendered["jsonl"].entry or b""))
            _require(_same(in_worker, record), "gives other results in a worker process")
            path = Path(folder, record["note_id"] + ".xmi")
            path.write_bytes(outcome.rendered["xmi"].files[".xmi"])
            _require(_same(to_record(next(read_notes([path])).open()), record), "adds what does not survive XMI")


def _census(*documents: Document) -> Counter[str]:
    return Counter(structure.type.name for document in documents for structure in document.select(TOP))


def _same(one: Any, other: Any) -> bool:
    """Scores may differ in their last digits, since XMI's floats have 32 bits."""
    if isinstance(one, dict) and isinstance(other, dict):
        return one.keys() == other.keys() and all(_same(one[key], other[key]) for key in one)
    if isinstance(one, list) and isinstance(other, list):
        return len(one) == len(other) and all(map(_same, one, other))
    if isinstance(one, float) and isinstance(other, float):
        return math.isclose(one, other, rel_tol=1e-6)
    return bool(one == other)


def _require(condition: bool, fault: str) -> None:
    if not condition:
        raise AssertionError(f"The annotator {fault}.")
