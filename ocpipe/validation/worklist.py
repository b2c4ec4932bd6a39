"""Draws the patients to review. The summary remembers each draw, since a validation must know how they were chosen."""

import hashlib
import math
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

from ocpipe.patients.snapshot import Snapshot
from ocpipe.patients.stored import StoredRow, read_lines, rows_by_patient, write_lines
from ocpipe.pipeline.errors import OcpipeError
from ocpipe.pipeline.formats.tables.columns import Columns
from ocpipe.pipeline.formats.tables.rows import read_rows
from ocpipe.pipeline.formats.tables.safe_csv import unguarded
from ocpipe.pipeline.version import check_format_version

FORMAT_VERSION = 1
MEMORY = ".worklists.jsonl"
RANDOM, LEAST_SURE = "random", "least sure"
COLUMNS = (
    "patient_id",
    "method",
    "stratum",
    "stratum_size",
    "weight",
    "confidence",
    "reason",
    "seed",
    "format_version",
)
_FILE = Columns({name: (name,) for name in COLUMNS}, required=("patient_id", "method", "stratum", "stratum_size"))
_FEWEST_IN_A_STRATUM = 2
# What a conflict is taken to cost. A cell with one has no confidence of its own.
_SURE_DESPITE_A_CONFLICT = 0.8


@dataclass(frozen=True)
class Worklist:
    """`patients` gives each patient's stratum, in the order to review them, and `sizes` each stratum's whole size."""

    method: str
    seed: int
    patients: Mapping[str, str]
    by: Sequence[str] = ()
    sizes: Mapping[str, int] = field(default_factory=dict)

    def rows(self, doubts: Mapping[str, tuple[float, str]]) -> Iterator[tuple[object, ...]]:
        """The rows under `COLUMNS`."""
        drawn = {stratum: len(members) for stratum, members in _grouped(self.patients).items()}
        for patient_id, stratum in self.patients.items():
            weight = round(self.sizes[stratum] / drawn[stratum], 3) if self.sizes else None
            confidence, reason = doubts.get(patient_id, (None, None))
            yield (
                patient_id,
                self.method,
                stratum,
                self.sizes.get(stratum),
                weight,
                confidence,
                reason,
                self.seed,
                FORMAT_VERSION,
            )


def random_sample(machine: Mapping[str, Snapshot], size: int, by: Sequence[str], seed: int) -> Worklist:
    """Takes as many from each stratum, as far as it has them. A larger sample with the same seed holds the smaller."""
    strata = {patient_id: _stratum(snapshot, by) for patient_id, snapshot in machine.items()}
    members = _grouped(strata)
    if size < (fewest := sum(min(len(each), _FEWEST_IN_A_STRATUM) for each in members.values())):
        raise OcpipeError(
            f"The patients fall into {len(members):,} strata, which need a sample of at least {fewest:,}. "
            "Give a larger --size, or other columns to --by."
        )
    # Strata take turns, so that a review that stops early is still a random sample of each.
    turns = [
        (turn, lot, patient_id)
        for patients in members.values()
        for turn, (lot, patient_id) in enumerate(sorted((_lot(each, seed), each) for each in patients))
    ]
    drawn = {patient_id: strata[patient_id] for _, _, patient_id in sorted(turns)[:size]}
    return Worklist(RANDOM, seed, drawn, by, {stratum: len(each) for stratum, each in sorted(members.items())})


def least_sure(doubts: Mapping[str, tuple[float, str]], size: int, seed: int) -> Worklist:
    order = sorted(doubts, key=lambda patient_id: (doubts[patient_id][0], _lot(patient_id, seed)))
    return Worklist(LEAST_SURE, seed, dict.fromkeys(order[:size], ""))


def doubts_in(summary: Path, columns: Sequence[str]) -> dict[str, tuple[float, str]]:
    """Leaves out the patients who were reviewed, unless notes have come since."""
    patients, tumours = (rows_by_patient(summary / name) for name in ("patients.csv", "tumors.csv"))
    columns = ["tumor" if column == "tumors" else column for column in columns]
    return {
        patient_id: _doubt_of(rows[0], tumours.get(patient_id, ()), columns)
        for patient_id, rows in patients.items()
        if rows[0].get("notes_since_review") != "0"
    }


def _doubt_of(patient: StoredRow, tumours: Sequence[StoredRow], columns: Sequence[str]) -> tuple[float, str]:
    """Returns the chance that all of the patient's answers, or those in `columns`, are right, and the weakest."""
    if "error" in patient:
        return 0.0, "could not be summarized"
    chances = [
        (name.removesuffix("_confidence"), cell) for name, cell in patient.items() if name.endswith("_confidence")
    ]
    chances += [("tumor", tumour["confidence"]) for tumour in tumours if "confidence" in tumour]
    doubts = [(float(chance), column, f"{column}: {float(chance):.0%} sure") for column, chance in chances]
    for row in (patient, *tumours):
        conflicts = {part.partition(": ")[0] for part in row.get("conflicts", "").split("; ") if ": " in part}
        doubts += [(_SURE_DESPITE_A_CONFLICT, column, f"{column}: a conflict") for column in conflicts]
    doubts = sorted(each for each in doubts if not columns or each[1] in columns)
    return round(math.prod(chance for chance, _, _ in doubts), 3), doubts[0][2] if doubts else ""


def read_worklist(path: Path) -> Worklist:
    """Reads the file of a draw, which must still have all its rows. Raises MissingColumnError for another table."""
    patients, draws = {}, set()
    sizes: dict[str, int] = {}
    for row in read_rows(path, _FILE):
        cells = {name: unguarded(cell) for name, cell in row.fields.items()}
        try:
            draws.add((cells["method"], int(cells["seed"])))
            patients[cells["patient_id"]] = cells["stratum"]
            sizes |= {cells["stratum"]: int(cells["stratum_size"])} if cells["method"] == RANDOM else {}
        except (KeyError, ValueError):
            raise OcpipeError(row.problem or f"{row.place} is not as ocpipe worklist wrote it.") from None
        check_format_version(cells.get("format_version", FORMAT_VERSION), FORMAT_VERSION, path)
    if len(draws) != 1 or next(iter(draws))[0] not in (RANDOM, LEAST_SURE):
        raise OcpipeError(f"{path} must hold the patients of one draw of ocpipe worklist.")
    by = [part.partition(" ")[0] for part in next(iter(sizes), "").split(", ") if " " in part]
    return Worklist(*draws.pop(), patients, by, sizes)


def remembered_worklists(folder: Path) -> list[Worklist]:
    """The oldest first."""
    return read_lines(folder / MEMORY, FORMAT_VERSION, Worklist)


def remember_worklist(folder: Path, worklist: Worklist) -> None:
    new = asdict(worklist) | {"by": list(worklist.by)}
    earlier = [line for line in map(asdict, remembered_worklists(folder)) if line != new]
    write_lines(folder / MEMORY, FORMAT_VERSION, [*earlier, new])


def forget_in_worklists(folder: Path, patients: Collection[str]) -> None:
    kept = (
        replace(each, patients={name: stratum for name, stratum in each.patients.items() if name not in patients})
        for each in remembered_worklists(folder)
    )
    write_lines(folder / MEMORY, FORMAT_VERSION, [asdict(each) for each in kept])


def _stratum(snapshot: Snapshot, by: Sequence[str]) -> str:
    """A tumour's column is that of the patient's first tumour."""
    values = {**(snapshot.tumours[0] if snapshot.tumours else {}), **snapshot.patient}
    return ", ".join(f"{column} {values.get(column, 'empty')}" for column in by) or "all"


def _grouped(strata: Mapping[str, str]) -> dict[str, list[str]]:
    members = defaultdict(list)
    for patient_id, stratum in strata.items():
        members[stratum].append(patient_id)
    return members


def _lot(patient_id: str, seed: int) -> bytes:
    """A random order that depends neither on the other patients nor on the version of Python."""
    return hashlib.blake2b(f"{seed} {patient_id}".encode(), digest_size=8).digest()
