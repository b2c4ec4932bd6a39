"""Errors that are meant for the user, and the wording that messages share."""

import difflib
import errno
import os
from collections.abc import Callable, Iterable

_NO_ROOM = tuple(os.strerror(code) for code in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG))


class OcpipeError(Exception):
    """A problem that the user can mend. The message gives the cause and the fix, and never quotes a note."""


def suggest(given: str, choices: Iterable[str], likeness: Callable[[str], str] = str.lower) -> str:
    """Returns the end of a message about a wrong name: the nearest valid one by `likeness`, or else all."""
    names = sorted(choices)
    by_likeness = {likeness(name): name for name in names}
    if nearest := difflib.get_close_matches(likeness(given), by_likeness, n=1):
        return f"Did you mean '{by_likeness[nearest[0]]}'?"
    return f"Choose from: {', '.join(names)}." if names else "There is none to choose from."


def counted(count: int, noun: str) -> str:
    """Returns a count with its noun, such as "1 frame" or "1,200 frames"."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def is_full_disk(error: BaseException | None) -> bool:
    """Tells whether a write failed for lack of room. SQLite, safetensors and Arrow say so in errors of their own."""
    while error is not None:
        if getattr(error, "sqlite_errorname", "").startswith(("SQLITE_FULL", "SQLITE_IOERR_WRITE")):
            return True
        if any(words in str(error) for words in _NO_ROOM):
            return True
        error = error.__cause__ or (None if error.__suppress_context__ else error.__context__)
    return False
