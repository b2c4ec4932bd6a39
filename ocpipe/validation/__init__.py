"""Validates a summary: draws the patients to review, and scores the machine's values against what people found."""
