"""Makes the folders that hold note text."""

from pathlib import Path


def make_private_folder(folder: Path) -> None:
    """Creates a folder that only its owner can enter. One that exists keeps the permissions that its owner gave it."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
