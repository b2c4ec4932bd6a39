"""The verdicts that a summary was given. They lie apart from its files, so that they outlast even a run made anew."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path

from ocpipe.patients.snapshot import TumourName
from ocpipe.patients.stored import MACHINE_FILE, own_columns, read_lines, stored_snapshots, write_lines
from ocpipe.patients.verdicts.reading import read_verdicts
from ocpipe.patients.verdicts.verdict import FORMAT_VERSION, Verdict
from ocpipe.pipeline.run.forgotten import Forgotten
from ocpipe.pipeline.run.summaries import summary_folders

MEMORY = ".verdicts.jsonl"


def gather(
    run: Path, folder: Path, files: Sequence[Path], date_order: str | None
) -> tuple[list[Verdict], Counter[str]]:
    """Returns the verdicts for a summary of the run in `folder`, and counts of what the user should be told."""
    summaries = [*summary_folders(run), folder]
    verdicts = merged(remembered(folder), read_files(files, summaries, date_order))
    if written := [each for each in summaries if (each / MACHINE_FILE).is_file()]:
        verdicts = as_seen_in(max(written, key=lambda each: (each / MACHINE_FILE).stat().st_mtime_ns), verdicts)
    forgotten = Forgotten(run)
    kept = [each for each in verdicts if not forgotten.bars(each.patient_id, b"")]
    elsewhere = 0 if verdicts else sum((each / MEMORY).is_file() for each in set(summaries))
    return kept, Counter(forgotten_verdicts=len(verdicts) - len(kept), summaries_with_verdicts=elsewhere)


def remembered(folder: Path) -> list[Verdict]:
    """In the order in which they were given."""

    def verdict(tumour: list[str] | None, **fields: str) -> Verdict:
        return Verdict(tumour=TumourName(*tumour) if tumour else None, **fields)

    return read_lines(folder / MEMORY, FORMAT_VERSION, verdict)


def remember(folder: Path, verdicts: Sequence[Verdict]) -> None:
    lines = (each._asdict() | {"tumour": each.tumour and list(each.tumour)} for each in verdicts)
    write_lines(folder / MEMORY, FORMAT_VERSION, list(lines))


def forget_verdicts(folder: Path, patients: Collection[str]) -> None:
    remember(folder, [each for each in remembered(folder) if each.patient_id not in patients])


def read_files(paths: Sequence[Path], summaries: Sequence[Path], date_order: str | None) -> list[Verdict]:
    """A typed verdict does not tell what its reviewer saw. The `summaries` that were given it earlier may know."""
    if not paths:
        return []
    columns = {column for folder in summaries for column in own_columns(folder)}
    given = [verdict for path in paths for verdict in read_verdicts(path, date_order, columns)]
    seen = {_statement(each): each.seen for folder in summaries for each in remembered(folder)}
    return [each if each.seen else each._replace(seen=seen.get(_statement(each), "")) for each in given]


def merged(earlier: Iterable[Verdict], given: Iterable[Verdict]) -> list[Verdict]:
    """A file that is given again undoes no verdict that came from another file since, but it may have been edited."""
    verdicts = {_statement(each): each for each in earlier}
    last_file = {_cell(each): _file(each) for each in verdicts.values()}
    for verdict in given:
        if _statement(verdict) not in verdicts or last_file[_cell(verdict)] == _file(verdict):
            verdicts.pop(_statement(verdict), None)
            verdicts[_statement(verdict)] = verdict
            last_file[_cell(verdict)] = _file(verdict)
    return list(verdicts.values())


def as_seen_in(folder: Path, verdicts: Sequence[Verdict]) -> list[Verdict]:
    """Takes the verdicts that do not tell what their reviewer saw to be about the summary in `folder`."""
    patients = {each.patient_id for each in verdicts if not each.seen}
    snapshots = stored_snapshots(folder, patients).items()
    seen = {name: snapshot.to_json() for name, snapshot in snapshots if snapshot.notes}
    return [each if each.seen else each._replace(seen=seen.get(each.patient_id, "")) for each in verdicts]


def by_patient(verdicts: Collection[Verdict]) -> dict[str, list[Verdict]]:
    grouped = defaultdict(list)
    for verdict in verdicts:
        grouped[verdict.patient_id].append(verdict)
    return dict(grouped)


def _cell(verdict: Verdict) -> tuple[object, ...]:
    return verdict.patient_id, verdict.tumour, verdict.column, verdict.reviewer.casefold()


def _statement(verdict: Verdict) -> tuple[object, ...]:
    return *_cell(verdict), verdict.value, verdict.time


def _file(verdict: Verdict) -> str:
    return verdict.place.rpartition(",")[0]
