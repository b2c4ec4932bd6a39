"""What a study file can say, and reading it. Nothing heavy is imported, so `ocpipe check` stays quick."""
