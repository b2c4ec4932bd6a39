"""Errors that are meant for the user, and the wording that messages share."""

import difflib
from collections.abc import Callable, Iterable


class OcpipeError(Exception):
    """A problem that the user can mend. The message gives the cause and the fix, and never quotes a note."""


def suggest(given: str, choices: Iterable[str], likeness: Callable[[str], str] = str.lower) -> str:
    """The end of a message about a wrong name: the nearest valid one by `likeness`, or else all of them."""
    names = sorted(choices)
    by_likeness = {likeness(name): name for name in names}
    if nearest := difflib.get_close_matches(likeness(given), by_likeness, n=1):
        return f"Did you mean '{by_likeness[nearest[0]]}'?"
    return f"Choose from: {', '.join(names)}." if names else "There is none to choose from."


def counted(count: int, noun: str) -> str:
    """Such as "1 frame" and "1,200 frames"."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
