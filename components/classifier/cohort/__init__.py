"""Turns notes into labelled examples and their terms. Nothing here is fitted, so it may see the test patients."""
