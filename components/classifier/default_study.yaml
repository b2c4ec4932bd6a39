# What `ocpipe train classifier` trains, and `ocpipe experiment` tests, unless the descriptor has models of its own.
study:
  threshold: f1
  features:
    words: {kind: bag, terms: tokens, ngrams: 2, min_df: 2, log_counts: true}
    findings: {kind: bag, terms: findings, min_df: 2, log_counts: true}
    values: {kind: values}
    structured: {kind: structured}
  models:
    Default: {learner: stack, features: words+findings+values+structured}
