"""The wording under its earlier name, for the summary's reader of text."""

from ocpipe.pipeline.withdrawal import WITHDRAWING

__all__ = ["WITHDRAWING"]
