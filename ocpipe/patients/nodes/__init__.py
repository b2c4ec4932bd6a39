"""Adds up a tumour's lymph nodes over specimen parts and operations, counting each node once."""
