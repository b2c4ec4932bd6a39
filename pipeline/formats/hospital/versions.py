"""The dates of reports, and the order of their versions."""

import re
from datetime import UTC, date, datetime, timedelta
from enum import IntEnum

from ocpipe.pipeline.errors import OcpipeError
from ocpipe.pipeline.note import Link, Note

FOR_GOOD = "9"  # sorts after every version and time
_UNTIL_WITHDRAWN = "8"  # sorts after every time, so that only a revocation for good reaches it
# 20240808153000.5-0500 in HL7 v2 and CDA, 2024-08-08T15:30:00.5-05:00 in FHIR. It may end after any part.
_TIME = re.compile(
    r"(\d{4})(?:-?(\d\d)(?:-?(\d\d)(?:[T ]?(\d\d)(?::?(\d\d)(?::?(\d\d)(?P<fraction>\.\d+)?)?)?)?)?)?"
    r"(?:Z|(?P<sign>[+-])(?P<hours>\d\d):?(?P<minutes>\d\d))?"
)


class Status(IntEnum):
    PRELIMINARY = 0
    FINAL = 1
    CORRECTED = 2
    CANCELLED = 3


def version(status: Status, issued: str, sent: str = "") -> str:
    """Returns a version that sorts preliminary reports first, then by time, then by status."""
    return f"{min(status, Status.FINAL):d} {_moment(issued) or _moment(sent)} {status:d} {_moment(sent)}"


def issue_time(issued: str, sent: str) -> str:
    """Returns the time of a message as a string that sorts."""
    return f"{_moment(issued) or _moment(sent)} {_moment(sent)}"


def withdrawal(note_id: str, origin: str, version: str = FOR_GOOD, time: str | None = FOR_GOOD) -> Note:
    """Returns a withdrawal of the note, and of its addenda up to `time`."""
    revokes = (Link(note_id, time),) if time else ()
    return Note(note_id, origin=origin, version=version, withdrawn=True, revokes=revokes)


def while_it_stands(*names: str) -> tuple[Link, ...]:
    """Returns the links of a document that outlasts the corrections of what it names, but not its withdrawal."""
    return tuple(Link(name, _UNTIL_WITHDRAWN) for name in names if name)


def first_date(*times: str) -> str | None:
    """Returns the first time that is given, as an ISO date no more exact than it, in the sender's own time zone."""
    time = next((time.strip() for time in times if time.strip("0 ")), None)
    if time is None:
        return None
    try:
        year, month, day = _TIME.fullmatch(time).group(1, 2, 3)  # type: ignore[union-attr]
        date(int(year), int(month or 1), int(day or 1))
    except (AttributeError, ValueError):
        raise OcpipeError("The report's date is not a valid date in the standard's form, year first.") from None
    return "-".join(filter(None, (year, month, day)))


def _moment(time: str) -> str:
    """Returns the time in UTC, as a string that sorts, or nothing if it is none."""
    if not (match := _TIME.fullmatch(time.strip())):
        return ""
    year, month, day, hour, minute, second = (int(part or 0) for part in match.groups()[:6])
    offset = timedelta(hours=int(match["hours"] or 0), minutes=int(match["minutes"] or 0))
    clock = timedelta(hours=hour, minutes=minute, seconds=second + float(match["fraction"] or 0))
    try:
        moment = (
            datetime(year, month or 1, day or 1, tzinfo=UTC) + clock + (offset if match["sign"] == "-" else -offset)
        )
    except (ValueError, OverflowError):
        return ""
    return moment.isoformat(timespec="milliseconds")
