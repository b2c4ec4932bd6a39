"""The machine's values for a patient as plain text, with the notes that they were read from."""

import zlib
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

import orjson

if TYPE_CHECKING:
    from ocpipe.patients.chart import ChartNote
    from ocpipe.patients.model import Patient, Row

Values = Mapping[str, str]
_DIGEST_LENGTH = 6


class TumourName(NamedTuple):
    """How a verdict names a tumour. `which` is a histology or a first date, where two have one site and side."""

    site: str = ""
    laterality: str = ""
    which: str = ""

    def __str__(self) -> str:
        place = " ".join(filter(None, (self.laterality, self.site or "unknown site")))
        return f"{place} ({self.which})" if self.which else place


class Snapshot(NamedTuple):
    """The cells of a patient and of each tumour, without the empty ones. `notes` joins the digests of the notes."""

    patient: Values
    tumours: Sequence[Values]
    notes: str = ""

    @staticmethod
    def of(patient: "Patient") -> "Snapshot":
        """Takes what the notes gave, also where a table of diagnosis dates has overruled them."""
        tumours = [_machine_values(tumour) for tumour in patient.tumours]
        return Snapshot(_machine_values(patient), tumours, "".join(map(digest_of, patient.notes)))

    @staticmethod
    def from_json(text: str) -> "Snapshot":
        """Raises ValueError for anything that `to_json` did not write."""
        match orjson.loads(text):
            case {"patient": dict(patient), "tumours": list(tumours), "notes": str(notes)} if all(
                isinstance(row, dict) and all(isinstance(value, str) for value in row.values())
                for row in (patient, *tumours)
            ):
                return Snapshot(patient, tumours, notes)
        raise ValueError("not a snapshot")

    def to_json(self) -> str:
        return orjson.dumps(self._asdict()).decode()

    @property
    def digests(self) -> set[str]:
        return {self.notes[at : at + _DIGEST_LENGTH] for at in range(0, len(self.notes), _DIGEST_LENGTH)}

    @property
    def names(self) -> list[TumourName]:
        """The shortest name that tells each tumour from the others."""
        places = [(tumour.get("site", ""), tumour.get("laterality", "")) for tumour in self.tumours]
        names = []
        for place, tumour in zip(places, self.tumours, strict=True):
            twins = [other for at, other in zip(places, self.tumours, strict=True) if at == place]
            is_told_by_type = len({twin.get("histology") for twin in twins} - {None}) == len(twins)
            which = tumour.get("histology" if is_told_by_type else "first_date", "")
            names.append(TumourName(*place, which if len(twins) > 1 else ""))
        return names


def digest_of(note: "ChartNote") -> str:
    """Tells a note from the patient's others and from its own earlier versions."""
    content = f"{note.note_id}\n{note.record['text']}".encode(errors="surrogatepass")
    return f"{zlib.crc32(content):08x}"[:_DIGEST_LENGTH]


def _machine_values(row: "Row") -> Values:
    cells = ((column, cell.machine if cell.source else cell) for column, cell in row.cells.items())
    return {column: str(cell.value) for column, cell in cells if cell and column != "treatments"}
