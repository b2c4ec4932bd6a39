"""The sentences annotator."""
