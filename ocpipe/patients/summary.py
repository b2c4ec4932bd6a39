"""Summarizes a run into a folder: sorts its notes by patient, shares the patients among workers, writes the files."""

import gc
import json
import pickle
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing
from dataclasses import asdict, dataclass
from functools import lru_cache
from pathlib import Path
from typing import BinaryIO, NamedTuple

from tqdm import tqdm

from ocpipe.patients.completion import fitted_to_run
from ocpipe.patients.diagnosis_dates import RegistryDate, read_diagnosis_dates
from ocpipe.patients.folder import MANIFEST, PAGES, check_nothing_is_lost, draft_in, move_in
from ocpipe.patients.model import Patient
from ocpipe.patients.patient import PatientInput, Summarizer, failed_patient
from ocpipe.patients.settings import Settings, load_settings
from ocpipe.patients.verdicts import memory, status
from ocpipe.patients.verdicts.verdict import Verdict
from ocpipe.patients.writers import PatientWriter, Rendered, find_writer
from ocpipe.pipeline.descriptor import SUMMARY_DESCRIPTOR
from ocpipe.pipeline.folders import make_private_folder
from ocpipe.pipeline.record_store import RecordStore
from ocpipe.pipeline.run.reading import PackedRecord, missing_notes, read_packed
from ocpipe.pipeline.run.stems import collision_key, distinct_stem_of, stem_of
from ocpipe.pipeline.run.summaries import note_summary

_NOTES, _ENTRIES, _JOB = "notes.sqlite", "entries.sqlite", "job.pickle"
_NOTES_PER_BATCH = 128
_NOTES_PER_WORKER = 1000  # Fewer are summarized sooner than a worker starts.


@dataclass(frozen=True)
class Request:
    """What the user asked for. A summary keeps it, so that it can be made again. Paths must be absolute."""

    descriptor: str = SUMMARY_DESCRIPTOR
    crosswalks: Sequence[str] = ()
    formats: Sequence[str] = ("csv", "html")


class _Task(NamedTuple):
    """A patient as the main process knows them. `key` finds their records in the store."""

    key: str
    stem: str
    notes_missing: int
    dates: Sequence[RegistryDate]
    verdicts: Sequence[Verdict]


class _Result(NamedTuple):
    """What a worker makes of a batch: for each patient, what each format renders."""

    rendered: list[dict[str, Rendered]]
    totals: Counter[str]


def summarize_run(
    run: Path, folder: Path, request: Request, workers: int = 1, verdict_files: Sequence[Path] = ()
) -> Counter[str]:
    settings = fitted_to_run(load_settings(request.descriptor, request.crosswalks), run)
    verdicts, notices = memory.gather(run, folder, verdict_files, settings.options.date_order)
    note_summary(run, folder)
    records = read_packed(run, workers)
    return notices + write_summary(records, folder, request, settings, missing_notes(run), workers, verdicts)


def summarize_again(run: Path, folder: Path, workers: int = 1) -> None:
    """Makes the summary in `folder` anew, as it was last asked for."""
    formats = ("csv", "html") if (folder / PAGES).is_dir() else ("csv",)
    asked = json.loads((folder / MANIFEST).read_bytes()).get("request", {"formats": formats})
    summarize_run(run, folder, Request(**asked), workers)


def write_summary(
    records: Iterable[PackedRecord],
    folder: Path,
    request: Request,
    settings: Settings,
    missing: Mapping[str | None, int],
    workers: int = 1,
    verdicts: Sequence[Verdict] = (),
) -> Counter[str]:
    """Returns the totals that `_count` names. An earlier summary is replaced only once the new one is whole."""
    outputs = [name for each in request.formats for name in find_writer(each).outputs]
    check_nothing_is_lost(folder, outputs)
    dates = read_diagnosis_dates(settings.options.diagnosis_dates, settings.options.date_order)
    make_private_folder(folder)
    with draft_in(folder) as draft:
        notes = _store_by_patient(records, draft)
        notes.update({_key(patient_id, ""): 0 for patient_id in missing if patient_id})
        (draft / _JOB).write_bytes(pickle.dumps((settings, request.formats)))
        workers = min(workers, 1 + notes.total() // _NOTES_PER_WORKER)
        by_patient = memory.by_patient(verdicts)
        unmatched = list(status.without_patient(by_patient, set(map(_patient_id, notes))))
        if verdicts:
            (draft / status.STATUS_FILE).write_bytes((status.HEADER + status.status_lines(unmatched)).encode())
        results = _results(_batches(notes, missing, dates, by_patient), draft, workers)
        totals = _write(results, draft, _writers(request.formats, settings), notes.total())
        totals.update(notes_missing=sum(missing.values()), dates_given=sum(map(len, dates.values())))
        totals.update(verdicts_unmatched=len(unmatched))
        memory.remember(folder, memory.as_seen_in(draft, verdicts))
        move_in(draft, folder, outputs, {"request": asdict(request), "options": asdict(settings.options)})
    return totals


def _writers(formats: Iterable[str], settings: Settings) -> dict[str, PatientWriter]:
    return {name: find_writer(name)(settings.crosswalk) for name in formats}


def _key(patient_id: str | None, note_id: str) -> str:
    """A note without a patient id is its own patient, apart from a patient who happens to have the note's id."""
    return f"{patient_id}\tpatient" if patient_id else f"{note_id}\tnote"


def _patient_id(key: str) -> str:
    return key.rpartition("\t")[0]


def _store_by_patient(records: Iterable[PackedRecord], draft: Path) -> Counter[str]:
    """Returns the number of notes under each key."""
    notes: Counter[str] = Counter()
    with closing(RecordStore(draft / _NOTES)) as store:
        for note_id, patient_id, content in tqdm(records, "Reading", unit=" notes", disable=None, leave=False):
            key = _key(patient_id, note_id)
            store.add_packed(key, content)
            notes[key] += 1
        store.commit()
    return notes


def _batches(
    notes: Counter[str],
    missing: Mapping[str | None, int],
    dates: Mapping[str, list[RegistryDate]],
    verdicts: Mapping[str, list[Verdict]],
) -> Iterator[list[_Task]]:
    batch: list[_Task] = []
    size, stems = 0, set[str]()
    for key in sorted(notes):
        patient_id = _patient_id(key)
        given = missing.get(patient_id, 0), dates.get(patient_id, ()), verdicts.get(patient_id, ())
        batch.append(_Task(key, _free_stem(patient_id, stems), *given))
        size += notes[key]
        if size >= _NOTES_PER_BATCH:
            yield batch
            batch, size = [], 0
    yield batch


def _free_stem(patient_id: str, taken: set[str]) -> str:
    """A file name that is distinct on any file system. It is added to those that are taken."""
    stem = stem_of(patient_id)
    if "/" in stem or collision_key(stem) in taken:
        stem = distinct_stem_of(f"{patient_id} {len(taken)}")
    taken.add(collision_key(stem))
    return stem


def _results(batches: Iterable[list[_Task]], draft: Path, workers: int) -> Iterator[_Result]:
    """In the order of the batches."""
    if workers == 1:
        yield from map(_Worker(draft), batches)
        return
    from joblib import Parallel, delayed

    yield from Parallel(workers, return_as="generator")(delayed(_work)(batch, draft) for batch in batches)


def _work(batch: list[_Task], draft: Path) -> _Result:
    return _worker_for(draft)(batch)


class _Worker:
    """Holds only one batch's notes in memory."""

    def __init__(self, draft: Path) -> None:
        settings, formats = pickle.loads((draft / _JOB).read_bytes())
        self._draft = draft
        self._summarizer = Summarizer(settings)
        self._writers = _writers(formats, settings)

    def __call__(self, tasks: list[_Task]) -> _Result:
        # The collector would walk the batch's records again and again, though they all live until it is done.
        gc.disable()
        try:
            return self._summarize(tasks)
        finally:
            gc.enable()

    def _summarize(self, tasks: list[_Task]) -> _Result:
        with closing(RecordStore(self._draft / _NOTES)) as store:
            batch = [
                PatientInput(_patient_id(t.key), store.get(t.key), t.notes_missing, t.dates, t.verdicts) for t in tasks
            ]
        result = _Result([], Counter())
        for task, given, patient in zip(tasks, batch, self._summarizer(batch), strict=True):
            try:
                result.rendered.append(self._render(patient, task.stem))
            except Exception as error:
                patient = failed_patient(given, error)
                result.rendered.append(self._render(patient, task.stem))
            result.totals.update(_count(patient, given))
            # A rendered template is a cycle that still refers to the patient. This spares the collector the bulk.
            for note in patient.notes:
                note.record.clear()
        return result

    def _render(self, patient: Patient, stem: str) -> dict[str, Rendered]:
        return {name: writer.render(patient, stem) for name, writer in self._writers.items()}


_worker_for = lru_cache(maxsize=1)(_Worker)


def _count(patient: Patient, given: PatientInput) -> dict[str, int]:
    return {
        **Counter(f"verdicts_{outcome.status}" for outcome in patient.verdicts),
        "patients": 1,
        "patients_failed": "error" in patient.cells,
        "tumours": len(patient.tumours),
        "tumours_in_doubt": sum(tumour.is_in_doubt for tumour in patient.tumours),
        "therapies": len(patient.therapies),
        "recurrences": patient.value("recurrence") == 1,
        "notes": len(given.records),
        "notes_left_out": 0 if "error" in patient.cells else len(given.records) - len(patient.notes),
        "notes_annotated": len({id(note.record) for note in patient.notes}.difference(map(id, given.records))),
        "notes_without_patient": sum(not note.record["patient_id"] for note in patient.notes),
        "notes_without_date": sum(not note.date for note in patient.notes),
        "dates_used": sum(tumour.value("first_date_basis") == "registry" for tumour in patient.tumours),
    }


def _write(results: Iterable[_Result], draft: Path, writers: Mapping[str, PatientWriter], notes: int) -> Counter[str]:
    totals: Counter[str] = Counter()
    with closing(RecordStore(draft / _ENTRIES)) as entries:
        progress = tqdm(desc="Summarizing", total=notes, unit=" notes", disable=None, leave=False)
        with _Files(draft) as files, progress:
            for writer in writers.values():
                files.add(Rendered(lines=writer.headers()))
            for result in results:
                for name, rendered in (each for patient in result.rendered for each in patient.items()):
                    files.add(rendered)
                    if rendered.entry is not None:
                        entries.add_packed(name, rendered.entry)
                totals.update(result.totals)
                progress.update(result.totals["notes"])
        for name, writer in writers.items():
            writer.finish(entries.packed(name), draft)
    return totals


class _Files(ExitStack):
    """The files of a draft. Those that patients share stay open until it is closed."""

    def __init__(self, draft: Path) -> None:
        super().__init__()
        self._draft = draft
        self._shared: dict[str, BinaryIO] = {}

    def add(self, rendered: Rendered) -> None:
        for name, content in rendered.lines.items():
            if name not in self._shared:
                self._shared[name] = self.enter_context(self._path(name).open("ab"))
            self._shared[name].write(content)
        for name, content in rendered.files.items():
            self._path(name).write_bytes(content)

    def _path(self, name: str) -> Path:
        path = self._draft / name
        path.parent.mkdir(parents=True, exist_ok=True)
        return path
