"""Reviewers' verdicts on a summary: their file, how a summary remembers them, and how they win over the machine."""
