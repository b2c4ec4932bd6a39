"""The patients whom a run has forgotten, kept as salted hashes so that a later export cannot bring them back."""

import hashlib
import json
import secrets
from collections.abc import Iterable
from pathlib import Path

from ocpipe.pipeline.errors import OcpipeError
from ocpipe.pipeline.inputs import RUN_MARK
from ocpipe.pipeline.version import check_format_version

FORMAT_VERSION = 1
FORGOTTEN_FILE = f"{RUN_MARK}/forgotten.json"  # apart from the ledger, since it outlasts --overwrite


def loose_id(patient_id: str) -> str:
    """Returns what is left of an id after a spreadsheet has dropped its zeros or someone has changed its case."""
    return patient_id.lower().lstrip("0")


class Forgotten:
    """Keeps the hashes of each patient's id and of their notes' texts, since a note may come back without the id."""

    def __init__(self, folder: Path) -> None:
        path = folder / FORGOTTEN_FILE
        self._salt = secrets.token_bytes(16)
        self._patients: dict[str, list[str]] = {}
        if path.exists():
            try:
                stored = json.loads(path.read_bytes())
                check_format_version(stored["format_version"], FORMAT_VERSION, path)
                self._salt, self._patients = bytes.fromhex(stored["salt"]), dict(stored["patients"])
            except (ValueError, KeyError, TypeError):
                raise OcpipeError(
                    f"{path} is damaged. Restore it, or delete it and forget each withdrawn patient again."
                ) from None
        self._hashes = {each for hashes in self._patients.values() for each in hashes}

    def __contains__(self, patient_id: str) -> bool:
        return self._hash("id", patient_id) in self._patients

    def bars(self, patient_id: str | None, content: bytes) -> bool:
        """Tells whether a note is a forgotten patient's. Another patient may well have a note with the same text."""
        if not self._patients:
            return False
        if patient_id:
            return patient_id in self or self._hash("loose", loose_id(patient_id)) in self._hashes
        return self._hash("text", content.hex()) in self._hashes

    def add(self, patient_id: str, contents: Iterable[bytes], any_spelling: bool) -> None:
        hashes = {self._hash("text", content.hex()) for content in contents}
        if any_spelling:
            hashes.add(self._hash("loose", loose_id(patient_id)))
        key = self._hash("id", patient_id)
        self._patients[key] = sorted(hashes.union(self._patients.get(key, ())))
        self._hashes |= hashes

    def remove(self, patient_id: str) -> None:
        self._hashes -= set(self._patients.pop(self._hash("id", patient_id)))

    def to_json(self) -> bytes:
        stored = {"format_version": FORMAT_VERSION, "salt": self._salt.hex(), "patients": self._patients}
        return json.dumps(stored, indent=1, sort_keys=True).encode()

    def _hash(self, kind: str, value: str) -> str:
        content = f"{kind} {value}".encode(errors="surrogatepass")
        return hashlib.blake2b(content, key=self._salt, digest_size=16).hexdigest()
