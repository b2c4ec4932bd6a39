"""The settings of a study, and the reader of its file. Nothing heavy is imported, so `ocpipe check` stays quick."""
