"""Decides what a note is to one that the run already has under the same id: itself, a version of it, or another."""

import hashlib
import re
from collections.abc import Mapping
from enum import Enum

from ocpipe.pipeline.note import Note
from ocpipe.pipeline.run.ledger import Facts

_REPLACE = "If it is meant to take that note's place, give --replace."
_LAST_NUMBER = re.compile(r"(\d{1,18})\D*$")


class Relation(Enum):
    SAME = "the same note"
    NEWER = "a later version"
    OLDER = "an earlier version"
    CONFLICT = "another version, and nothing says which of the two is later"


def source_digest(source: str) -> bytes:
    return hashlib.sha256(source.encode()).digest()[:8]


def facts_of(note: Note) -> Facts:
    identity = (note.patient_id, note.date, note.version, note.withdrawn, note.id_basis, source_digest(note.source))
    return Facts(note.fingerprint(), note.content_digest(), *identity)


def relation(new: Facts, known: Facts, same_command: bool) -> Relation:
    """Orders two versions by their stated versions, or else by their dates, or else by the commands that read them."""
    is_same = (new.fingerprint, new.withdrawn) == (known.fingerprint, known.withdrawn)
    if new.version and known.version:
        return Relation.OLDER if new.version < known.version else Relation.SAME if is_same else Relation.NEWER
    if is_same or (same_command and _content_and_identity(new) == _content_and_identity(known)):
        return Relation.SAME
    # The same text under another date in a later command is a date that was corrected.
    if new.date and known.date and new.date != known.date and (same_command or new.content != known.content):
        return Relation.NEWER if new.date > known.date else Relation.OLDER
    return Relation.CONFLICT if same_command and not new.withdrawn else Relation.NEWER


def lost_field(new: Facts, known: Facts) -> str | None:
    """Returns "patient" or "date" if the new note has lost it. A note with a new text may go without a date."""
    if known.patient_id and not new.patient_id:
        return "patient"
    return "date" if known.date and not new.date and new.content == known.content else None


def ids_restart(pairs: Mapping[str, tuple[Facts, Facts]]) -> bool:
    """Tells whether a table's ids only count its rows. `pairs` has the new and the known facts of each reused id.

    Most such ids then have another text, as in an export of amended notes alone. But amended notes keep their
    patients, and their ids neither begin at 1 nor follow one another.
    """
    changed = {note_id: pair for note_id, pair in pairs.items() if pair[0].content != pair[1].content}
    if 2 * len(changed) <= len(pairs):
        return False
    numbers = {int(number[1]) for number in map(_LAST_NUMBER.search, changed) if number}
    is_counter = bool(numbers & {0, 1}) or 2 * sum(number + 1 in numbers for number in numbers) > len(numbers)
    return is_counter or any(_is_of_another_patient(*pair) for pair in changed.values())


def reuse(new: Facts, known: Facts, same_command: bool) -> str | None:
    """Returns the cause and the fix if, in a table whose ids restart, nothing shows that the two are one note."""
    has_same_identity = new.patient_id and new.date and (new.patient_id, new.date) == (known.patient_id, known.date)
    if new.content == known.content or has_same_identity:
        return None
    return (
        "Another text has this id, and the table's ids seem to start again with each export. Give each note an id of "
        f"its own, or leave that column out.{'' if same_command else f' {_REPLACE}'}"
    )


def refusal(new: Facts, known: Facts, same_command: bool, is_opened: bool) -> str | None:
    """Returns the cause and the fix if the new note must not take the known one's place.

    A note that brings annotations may bring its patient too, which is unknown until it `is_opened`.
    """
    if new.withdrawn or known.withdrawn or known.content is None:
        return None
    replace = "" if same_command else f" {_REPLACE}"
    if _is_of_another_patient(new, known):
        return f"Another patient has a note with this id. Each note needs an id of its own.{replace}"
    if is_opened and (field := lost_field(new, known)):
        return (
            f"An earlier note with this id has a {field}, and this one has none. Give the --metadata, --column or "
            f"--patient-from-folder that gave it.{replace}"
        )
    is_named_by_path = "path" in (new.id_basis, known.id_basis) and not (new.version and known.version)
    if is_named_by_path and known.source not in (None, new.source) and new.content != known.content:
        return (
            "An earlier note from another file has the same id. Give as INPUT the one folder that holds both files, "
            f"or rename one.{replace}"
        )
    return None


def _is_of_another_patient(new: Facts, known: Facts) -> bool:
    return bool(new.patient_id and known.patient_id and new.patient_id != known.patient_id)


def _content_and_identity(facts: Facts) -> tuple[object, ...]:
    return facts.content, facts.patient_id, facts.date, facts.withdrawn
