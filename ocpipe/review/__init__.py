"""Labelled notes: reading them, scoring against them, and choosing what to label next."""
