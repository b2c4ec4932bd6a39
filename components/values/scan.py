"""The layout under its earlier name, for the summary's reader of text."""

from ocpipe.pipeline.layout import Layout as Scan

__all__ = ["Scan"]
