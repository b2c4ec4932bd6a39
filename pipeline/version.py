"""The release, which the output names, and the check of a stored format's version."""

from ocpipe.pipeline.errors import OcpipeError

__version__ = "0.2.0"


def check_format_version(found: object, known: int, what: object) -> None:
    """Refuses what another release stored. `what` begins the message: a path, a place, or "It"."""
    if str(found) != str(known):
        stated = f"format version {found}" if str(found).isdecimal() else "no known format version"
        raise OcpipeError(f"{what} has {stated}, and this ocpipe reads version {known}. Upgrade ocpipe to read it.")
