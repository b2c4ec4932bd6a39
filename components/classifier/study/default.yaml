# What `ocpipe train classifier` trains, and `ocpipe experiment` tests, unless the descriptor has models of its own.
study:
  threshold: f1
  features:
    words: {kind: bag, terms: tokens, min_df: 2, log_counts: true}
    phrases: {kind: bag, terms: tokens, ngrams: 2, min_df: 2, log_counts: true}
    concepts: {kind: bag, terms: concepts, min_df: 2, log_counts: true}
    findings: {kind: bag, terms: findings, min_df: 2, log_counts: true}
    topics: {kind: bag, terms: findings, min_df: 2, log_counts: true, svd: 24}
    steps: {kind: values, steps: 9}
    values: {kind: values}
    structured: {kind: structured}
  models:
    Default: {learner: stack, features: words+phrases+concepts+findings+steps+topics+values+structured}
