"""A user's maps from our codes to those of the systems that ocpipe may not ship, such as ICD-O-3 and SNOMED CT."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from ocpipe.pipeline.errors import OcpipeError
from ocpipe.pipeline.formats.tables.columns import Columns, Row, column_key
from ocpipe.pipeline.formats.tables.rows import read_rows

ICDO_TOPOGRAPHY, ICDO_MORPHOLOGY = "icdo_topography", "icdo_morphology"
OMOP, SNOMED, RXNORM, ICD10, LOINC = "omop", "snomed", "rxnorm", "icd10", "loinc"

_ICDO = "icdo"  # a column that may hold either axis
_OUR_CODES = {
    "ncit": ("ncit_code", "ncit", "nci code", "ncit id", "nci thesaurus", "nci thesaurus code", "ncit concept code"),
    "cui": ("cui", "umls cui"),
    "code": ("code", "ocpipe code", "source code"),
}
_COLUMNS = Columns(_OUR_CODES, required=[])
# The headers of each system's column, as `column_key` writes them.
_HEADERS = {
    ICDO_TOPOGRAPHY: r"(?:icdo3?[12]?)?(?:topography|site)(?:code)?",
    ICDO_MORPHOLOGY: r"(?:icdo3?[12]?)?(?:morphology|histology)(?:code)?",
    _ICDO: r"icdo3?[12]?(?:code)?",
    OMOP: r"omop(?:id)?|(?:omop|target|standard)?conceptid",
    SNOMED: r"snomed(?:ct)?(?:code|id)?|sctid",
    RXNORM: r"rxnorm(?:code|id)?|rxcui",
    ICD10: r"icd10(?:cm)?(?:code)?",
    LOINC: r"loinc(?:code|num)?",
}
_SHAPES = {
    ICDO_TOPOGRAPHY: re.compile(r"C(\d\d)(?:\.?(\d))?"),  # as C00.0, C000 or C00
    ICDO_MORPHOLOGY: re.compile(r"M?-?([89]\d{3})(?:/?([0-369]))?"),  # as 8000/0, M-80000 or 8000
    OMOP: re.compile(r"\d+"),
    SNOMED: re.compile(r"\d+"),
    RXNORM: re.compile(r"\d+"),
}
# UMLS's term types, as NCI's own maps have them: the preferred term, and those that are obsolete.
_PREFERRED, _OBSOLETE = "PT", ("IS", "OP", "ORT")
_EMPTY = ("", "-", "NA", "N/A", "NULL", "NONE", "NAN")


@dataclass(frozen=True)
class Crosswalk:
    """For each system and each of our codes, the system's codes that are equally good for it."""

    maps: Mapping[str, Mapping[str, tuple[str, ...]]] = field(default_factory=dict)

    @property
    def systems(self) -> frozenset[str]:
        return frozenset(self.maps)

    def find(self, system: str, *codes: str | None) -> str:
        """The system's code for the first of ours that has one, or "". Give them from the most specific on.

        Between codes that are equally good, it takes the one that is most like the next broader concept's, since
        related concepts stand together in ICD-O.
        """
        known = self.maps.get(system, {})
        mapped = [known[key] for code in codes if code and (key := code.casefold()) in known]
        if not mapped:
            return ""
        broader = mapped[1][0] if len(mapped) > 1 else ""
        return max(mapped[0], key=lambda code: sum(map(str.__eq__, code, broader)))


def read_crosswalks(paths: Iterable[Path | str]) -> Crosswalk:
    """Where two files map the same code into the same system, the first wins."""
    maps: defaultdict[str, dict[str, tuple[str, ...]]] = defaultdict(dict)
    for path in map(Path, paths):
        # How often each target is given as the preferred one, and how often at all.
        votes: defaultdict[tuple[str, str], Counter[tuple[str, bool]]] = defaultdict(Counter)
        for system, ours, theirs, is_preferred in _pairs(path):
            votes[system, ours][theirs, is_preferred] += 1
        if not votes:
            raise OcpipeError(f"{path} maps no code. Each row needs a code of ours and one of the other system.")
        for (system, ours), counted in votes.items():
            maps[system].setdefault(ours, _best(counted))
    return Crosswalk(dict(maps))


def _best(votes: Counter[tuple[str, bool]]) -> tuple[str, ...]:
    """A preferred code beats a synonym's, and then the one given most often wins."""
    scores = {code: (votes[code, True] > 0, votes[code, True] + votes[code, False]) for code, _ in votes}
    best = max(scores.values())
    return tuple(code for code, score in scores.items() if score == best)


def _pairs(path: Path) -> Iterator[tuple[str, str, str, bool]]:
    """The system, our code, their code, and whether that is the preferred one."""
    systems: dict[str, str] = {}
    for row in _rows(path):
        systems = systems or _systems(path, row)
        ours = [cell.casefold().removeprefix("ncit:") for cell in row.fields.values() if cell.upper() not in _EMPTY]
        term_type = next((cell.upper() for name, cell in row.others.items() if column_key(name) == "termtype"), "")
        if not ours or term_type in _OBSOLETE:
            continue
        for column, system in systems.items():
            if (cell := row.others.get(column, "").upper()) not in _EMPTY:
                system, theirs = _standard(system, cell, f"{row.place}, column '{column}'")
                yield from ((system, code, theirs, term_type in ("", _PREFERRED)) for code in ours)


def _rows(path: Path) -> Iterator[Row]:
    if not path.is_file():
        raise OcpipeError(f"There is no crosswalk {path}.")
    for row in read_rows(path, _COLUMNS):
        if row.problem:
            raise OcpipeError(row.problem)
        if not row.fields:
            raise OcpipeError(f"{path} needs a column 'ncit_code', 'cui' or 'code' for the codes to map from.")
        yield row


def _systems(path: Path, row: Row) -> dict[str, str]:
    systems = {
        column: system
        for column in row.others
        for system, header in _HEADERS.items()
        if re.fullmatch(header, column_key(column))
    }
    if not systems:
        raise OcpipeError(
            f"{path} has no column of codes to map to. Name it icdo3, concept_id, snomed, rxnorm, icd10 or loinc."
        )
    return systems


def _standard(system: str, cell: str, place: str) -> tuple[str, str]:
    """The code in its usual spelling, with its system, which for ICD-O is told by the code's shape."""
    if system == _ICDO:
        system = ICDO_TOPOGRAPHY if cell.startswith("C") else ICDO_MORPHOLOGY
    if system not in _SHAPES:
        return system, cell
    shape = _SHAPES[system].fullmatch(cell)
    if not shape:
        raise OcpipeError(f"{place}: this is no {system.replace('_', ' ')} code. Has a spreadsheet changed it?")
    if system == ICDO_TOPOGRAPHY:
        return system, f"C{shape[1]}.{shape[2]}" if shape[2] else f"C{shape[1]}"
    if system == ICDO_MORPHOLOGY:
        return system, f"{shape[1]}/{shape[2]}" if shape[2] else shape[1]
    return system, cell
