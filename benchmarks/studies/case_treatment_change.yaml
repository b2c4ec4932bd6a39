description: The treatment-change study on the case reports. Did a course of drugs end for progression, toxicity or a molecular result?
extends: treatment-change.yaml
pipeline:
  # The label covers every anticancer drug, and the built-in lists name only targeted ones.
  - keyword_window: {keywords: [genes, variants, targeted_drugs, chemotherapy, immunotherapy, regimen, cycles]}

study:
  title: Treatment change in case reports
  task: detection
  # The built-in rules look only for a change after a genomic test, which 10 of the training cases have.
  weak_label: null
  evaluation: {test_column: split, repeats: 1, validation_folds: null}
