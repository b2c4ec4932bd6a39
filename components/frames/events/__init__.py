"""Links tagged events to their concepts and dates."""
