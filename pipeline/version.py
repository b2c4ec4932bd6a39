"""The release, which the output names."""

__version__ = "0.1.0"
