description: The default classifier on the case reports. Add --label treatment_change for the other label.
extends: frames.yaml

study:
  title: The default classifier on case reports
  task: detection
  label: recurrence
  evaluation: {test_column: split}
