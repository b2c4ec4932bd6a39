description: The recurrence study on the case reports. Does the report tell of a recurrence?
extends: recurrence.yaml

study:
  title: Recurrence in case reports
  # A case report is one text that tells the whole course, so the outcome is read and not foretold.
  unit: note
  task: detection
  label: recurrence
  timeline: null
  structured: null
  evaluation: {test_column: split}
  features:  # smaller vectors than the paper's, to save time
    words: {vectors: [100]}
    CUIs: {vectors: [100]}
    semCUIs: {vectors: [100]}
