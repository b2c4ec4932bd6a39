"""Trains a frame model. Nothing here is imported when notes are tagged."""
