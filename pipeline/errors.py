"""Errors that are meant for the user, and the wording that messages share."""

import difflib
from collections.abc import Iterable


class OcpipeError(Exception):
    """A problem that the user can mend. The message gives the cause and the fix, and never quotes a note."""


def suggest(given: str, choices: Iterable[str]) -> str:
    """The end of a message about a wrong name: the nearest valid one, or else all of them."""
    names = sorted(choices)
    by_lower_case = {name.lower(): name for name in names}
    if nearest := difflib.get_close_matches(given.lower(), by_lower_case, n=1):
        return f"Did you mean '{by_lower_case[nearest[0]]}'?"
    return f"Choose from: {', '.join(names)}." if names else "There is none to choose from."


def counted(count: int, noun: str) -> str:
    """Such as "1 frame" and "1,200 frames"."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
