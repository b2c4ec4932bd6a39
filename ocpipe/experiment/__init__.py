"""Studies: every model trained and tested on the same splits by patient, and one report."""
