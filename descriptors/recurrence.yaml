description: The distant-recurrence study, for `ocpipe experiment`. Do a patient's early notes foretell a distant recurrence?
pipeline:
  - cui_mapper

study:
  title: Distant recurrence
  unit: patient
  task: prediction
  label: distant_recurrence
  # The paper's seven. Name your own with --structured, or none with --set "study.structured=[]".
  structured: [age_at_diagnosis, race, ethnicity, marital_status, smoking, alcohol, family_history]
  timeline:
    cutoff: recurrence_date
    start: diagnosis_date
    last_contact: last_contact_date
    landmark_days: 365  # null cuts only the cases' records, as the paper does, and lets length give the label away
  threshold: youden
  evaluation:
    test_share: 0.3

  features:
    BoW: {kind: bag, terms: alphabetic, ngrams: 1, min_df: 0.01, max_df: 0.99}
    CUI: {kind: bag, terms: concepts, min_df: 0.01, max_df: 0.99}
    CUIsem: {kind: bag, terms: semantic_concepts, min_df: 0.01, max_df: 0.99}
    str: {kind: structured}
    # A size is word2vec trained on the training patients. A file of word2vec, GloVe or cui2vec may stand in its place.
    words: {kind: embedded, terms: signed_tokens, length: 10000, vectors: [100, 200, 300, 400, 500, 600]}
    CUIs: {kind: embedded, terms: concepts, length: 1000, vectors: [500]}
    semCUIs: {kind: embedded, terms: semantic_concepts, length: 1000, vectors: [500]}

  models:
    Random forest:
      learner: random_forest
      features: &five [BoW, BoW+str, BoW+CUI, BoW+CUIsem, BoW+CUI+str]
      class_weight: balanced
      min_samples_leaf: [1, 5]
    Linear SVC L1: {learner: linear_svc, features: *five, class_weight: balanced, penalty: l1, C: [0.1, 1]}
    Linear SVC L2: {learner: linear_svc, features: *five, class_weight: balanced, penalty: l2, C: [0.1, 1]}
    Logistic regression:
      {learner: logistic_regression, features: *five, class_weight: balanced, max_iter: 1000, C: [0.1, 1, 10]}
    SGD L1: {learner: sgd, features: *five, class_weight: balanced, penalty: l1, alpha: [1e-4, 1e-3]}
    SGD L2: {learner: sgd, features: *five, class_weight: balanced, penalty: l2, alpha: [1e-4, 1e-3]}
    SGD elastic net: {learner: sgd, features: *five, class_weight: balanced, penalty: elasticnet, alpha: [1e-4, 1e-3]}
    Multinomial NB: {learner: multinomial_nb, features: *five, alpha: [0.01, 0.1, 1]}
    Bernoulli NB: {learner: bernoulli_nb, features: *five, alpha: [0.01, 0.1, 1]}
    K-CNN:
      learner: kcnn
      features: [words, words+str, words+CUIs, words+semCUIs, words+CUIs+str]
      filters: 256
      kernel: 5
      units: 128
      keep: 0.8
      learning_rate: 0.001
      batch_size: 32
