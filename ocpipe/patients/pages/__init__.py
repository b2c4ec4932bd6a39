"""The summary as pages that need no server: a list of patients, and each one with their evidence."""
