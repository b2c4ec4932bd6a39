"""The UIMA types and the frame schema."""
