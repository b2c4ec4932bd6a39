description: The recurrence study on TCGA breast reports, with a later distant metastasis as the label.
extends: recurrence.yaml

study:
  title: Distant metastasis from TCGA breast reports
  label: distant_metastasis_event
  structured: [age_at_initial_pathologic_diagnosis, race]
  # Every patient has one report, from day 0, so there is nothing to cut.
  unit: note
  task: null
  timeline: null
  evaluation: {test_folds: 5}
  features:
    words: {vectors: [100]}  # one of the six sizes, to save time
