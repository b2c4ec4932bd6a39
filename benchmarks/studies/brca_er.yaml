description: The treatment-change study on TCGA breast reports, with the registry's ER status as the label.
extends: treatment-change.yaml
pipeline:
  # A report's first mention often only announces a result that comes in an addendum.
  - keyword_window:
      keywords: [ER, estrogen, oestrogen, PR, PgR, progesterone, hormone receptor, hormone receptors]
      around: all
      words: 20
  - weak_labeller: {rules: er_rules.yaml}

study:
  title: ER status from TCGA breast reports
  label: brca_er
  positive: Negative  # the rarer class
  threshold: youden
  weak_label: er_by_rule
  evaluation: {validation_folds: null}
