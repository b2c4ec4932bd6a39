"""Gives each peer an environment of its own, since medspaCy pins an old spaCy and NumPy."""

import subprocess
import sys
import venv
from pathlib import Path

HOME = Path(__file__).parent / ".peers"
REQUIREMENTS = {"medspacy": "medspacy==1.3.1", "edsnlp": "edsnlp==0.23.*"}


def peer_python(name: str) -> Path:
    """The Python of the environment that holds the peer. The first call installs it."""
    folder = HOME / name
    python = folder / "bin" / "python"
    if not (folder / "installed").exists():
        print(f"Installing {REQUIREMENTS[name]} in {folder}", file=sys.stderr)
        venv.create(folder, clear=True, with_pip=True)
        subprocess.run([python, "-m", "pip", "install", "--quiet", "--no-compile", REQUIREMENTS[name]], check=True)
        (folder / "installed").touch()
    return python
