"""Turns formatted documents into plain text. Tables keep their rows, and withdrawn text is left out."""
