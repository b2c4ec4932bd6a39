"""A compiled lexicon: a few flat arrays, saved as safetensors and opened as a shared memory map."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save_file

from ocpipe.components.cui_mapper.concept import IGNORED, Concept, Entry
from ocpipe.components.cui_mapper.guards import Guard, guards
from ocpipe.components.cui_mapper.words import Hashes, Indexes
from ocpipe.pipeline.errors import OcpipeError
from ocpipe.pipeline.lexicon.spelling import SAME_WORDS_CHECKSUM
from ocpipe.pipeline.version import check_format_version

_FORMAT = "ocpipe lexicon"
_FORMAT_VERSION = 2  # the entries of version 1 have no facts
# Keys are hashes of normal forms. Raise the number with any change to how spelling.py, words.py or the compiler
# makes them: a lexicon built under other rules is then compiled anew from its entries.
_RULES = f"1-{SAME_WORDS_CHECKSUM}"
_SIZE_BYTES = 8  # a safetensors file begins with the size of its JSON header
_DTYPES = {"U8": np.uint8, "U32": np.uint32, "U64": np.uint64}
LONGEST_NAME = 16  # words


class Conditions(NamedTuple):
    """What a form asks of the text, besides its words. Forms are tried in falling order of these."""

    sign: int  # code of the character that must follow, as in "ER+"; else 0
    precedence: int  # highest for the source that was listed first
    capitals: int  # the fewest that an acronym may have
    written: int  # 1 if the source has this form, 0 if it was derived
    guard: int  # position in the lexicon's list of guards, whose first is ""


class Sense(NamedTuple):
    """What a key means where the text meets the conditions."""

    sign: str
    capitals: int
    guard: Guard | None
    concepts: tuple[Concept, ...]


@dataclass
class Lexicon:
    keys: Hashes  # one for each form of each name, sorted
    conditions: NDArray[np.uint8]  # a row of Conditions for each key
    concept_numbers: NDArray[np.uint32]  # for each key
    beginnings: NDArray[np.uint8]  # a bit set: the keys, and those of their first words
    entry_text: NDArray[np.uint8]  # each concept with its names as written: see `encode_entry`
    entry_offsets: NDArray[np.uint64]
    guard_names: list[str]
    rules: str = _RULES
    version: int = _FORMAT_VERSION
    _senses: dict[int, tuple[Sense, ...]] = field(default_factory=dict)

    @property
    def is_outdated(self) -> bool:
        return self.rules != _RULES or not set(self.guard_names) <= {"", *guards()}

    def sources(self) -> Iterator[Iterator[Entry]]:
        """The entries that it was compiled from, source by source."""
        stored = map(self._entry, range(len(self.entry_offsets) - 1))
        return (map(itemgetter(1), of_source) for _, of_source in groupby(stored, key=itemgetter(0)))

    def may_begin(self, keys: Hashes) -> Indexes:
        """The phrases that may be a name or begin one. A few that do neither get through."""
        byte, bit = bit_positions(keys, len(self.beginnings))
        return np.flatnonzero(self.beginnings[byte] & bit)

    def rows(self, keys: Hashes) -> Indexes:
        """The first row of each key, or -1."""
        rows = np.searchsorted(self.keys, keys)
        return np.where(self.keys.take(rows, mode="clip") == keys, rows, -1)

    def senses(self, row: int) -> tuple[Sense, ...]:
        """The meanings of the key in that row, in the order in which to try them."""
        if row not in self._senses:
            self._senses[row] = tuple(self._read_senses(row))
        return self._senses[row]

    def _read_senses(self, row: int) -> Iterator[Sense]:
        rows = slice(row, np.searchsorted(self.keys, self.keys[row], side="right"))
        conditions = map(Conditions._make, self.conditions[rows].tolist())
        forms = sorted(
            zip(conditions, self.concept_numbers[rows].tolist(), strict=True), key=itemgetter(0), reverse=True
        )
        for asked, alike in groupby(forms, key=itemgetter(0)):
            concepts = tuple(dict.fromkeys(self._entry(number)[1].concept for _, number in alike))
            yield Sense(
                chr(asked.sign) if asked.sign else "",
                asked.capitals,
                guards().get(self.guard_names[asked.guard]),
                (IGNORED,) if IGNORED in concepts else concepts,
            )

    def _entry(self, number: int) -> tuple[str, Entry]:
        """With the precedence of its source."""
        begin, end = self.entry_offsets[number : number + 2].tolist()
        fields = self.entry_text[begin:end].tobytes().decode().split("\0")
        precedence, built_in, name, cui, tuis, code, scheme, *names = fields
        concept = Concept(name, cui, tuple(tuis.split()), code, scheme, names.pop(0) if self.version > 1 else "")
        return precedence, Entry(IGNORED if concept == IGNORED else concept, names, built_in == "1")

    def save(self, path: Path) -> None:
        arrays = {name: value for name, value in vars(self).items() if isinstance(value, np.ndarray)}
        metadata = {
            "format": _FORMAT,
            "version": str(self.version),
            "rules": self.rules,
            "guards": " ".join(self.guard_names),
        }
        # Running workers may have the old file mapped, so it is replaced and never rewritten.
        partial = path.with_name(path.name + ".partial")
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            partial.touch()
            mode = partial.stat().st_mode
            save_file(arrays, partial, metadata)
            partial.chmod(mode)  # safetensors makes files that only their owner can read
            partial.replace(path)
        except (OSError, SafetensorError) as error:
            raise OcpipeError(f"Cannot write the lexicon {path}: {error}") from error


def encode_entry(precedence: int, entry: Entry) -> bytes:
    name, cui, tuis, code, scheme, facts = entry.concept
    fields = (str(precedence), f"{entry.built_in:d}", name, cui, " ".join(tuis), code, scheme, facts, *entry.names)
    return "\0".join([value.replace("\0", "") for value in fields]).encode(errors="replace")


def bit_positions(keys: Hashes, size: int) -> tuple[Indexes, NDArray[np.uint8]]:
    """The byte and the bit for each key, in a set whose size in bytes is a power of two."""
    byte = (keys >> np.uint64(65 - size.bit_length())).astype(np.intp)
    return byte, np.uint8(1) << (keys.astype(np.uint8) & np.uint8(7))


def is_built(path: Path) -> bool:
    """Whether a file begins as safetensors do, with a header of less than 4 GB."""
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(_SIZE_BYTES + 1)[4:] == b"\0\0\0\0{"


def open_built(path: Path) -> Lexicon:
    try:
        with safe_open(path, "numpy") as file:  # checks the header against the size of the file
            metadata = file.metadata() or {}
    except SafetensorError as error:
        raise OcpipeError(f"The lexicon {path} is cut short or damaged. Copy or build it again.") from error
    if metadata.get("format") != _FORMAT:
        raise OcpipeError(f"{path} is a safetensors file, such as a model's, but no lexicon.")
    if (version := metadata.get("version", "")) != "1":
        check_format_version(version, _FORMAT_VERSION, path)
    guard_names = metadata["guards"].split(" ")
    return Lexicon(**_map_arrays(path), guard_names=guard_names, rules=metadata["rules"], version=int(version))


def _map_arrays(path: Path) -> dict[str, Any]:
    """The safetensors library copies what it loads, and each worker would then hold a lexicon of its own."""
    mapped = np.asarray(np.memmap(path, np.uint8, "r"))
    header_end = _SIZE_BYTES + int.from_bytes(mapped[:_SIZE_BYTES].tobytes(), "little")
    layouts, body = json.loads(mapped[_SIZE_BYTES:header_end].tobytes()), mapped[header_end:]
    del layouts["__metadata__"]
    return {
        name: body[slice(*layout["data_offsets"])].view(_DTYPES[layout["dtype"]]).reshape(layout["shape"])
        for name, layout in layouts.items()
    }
