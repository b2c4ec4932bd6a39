"""Compares two stored summaries: the cells that differ, and the note or verdict behind each."""
