"""The splitter under its earlier name, for the trainers of frames."""

from ocpipe.pipeline.sentences import split_sentences

__all__ = ["split_sentences"]
