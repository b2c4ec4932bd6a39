"""The UIMA types and the frame schema."""

# Importing a module declares its types.
from ocpipe.typesystem import ctakes, own

__all__ = ["ctakes", "own"]
