description: The treatment-change study, for `ocpipe experiment`. Does a note record a treatment change that follows from a genomic test?
pipeline:
  - sentences
  - keyword_window
  - weak_labeller

study:
  title: Treatment change after genomic testing
  # Models train on the rules' labels, as in the paper, unless half of the notes or more have a true one.
  label: treatment_change  # the column of true labels; null where there is none
  weak_label: treatment_change_by_rule
  evaluation:
    test_share: 0.33
    validation_folds: 5
    repeats: 5  # the paper has 100; raising it later keeps the runs that are done

  features:
    tfidf: {kind: bag, terms: stems, window: true, min_df: 5, max_df: 0.8}
    svd: {kind: bag, terms: stems, window: true, min_df: 5, max_df: 0.8, svd: 100}
    on_the_fly: {kind: embedded, terms: cleaned, window: true, length: 400, vectors: [100], on_the_fly: true}
    word2vec: {kind: embedded, terms: cleaned, window: true, length: 400, vectors: [100]}

  # A list is searched. Each holds the value that the paper chose (1e-10 is what scikit-learn then made of alpha 0).
  models:
    NB: {learner: multinomial_nb, features: tfidf, folds: 3, alpha: [1e-10, 0.01, 0.1, 1]}
    KNN: {learner: knn, features: svd, folds: 3, n_neighbors: [3, 5, 7, 11, 15]}
    SVC: {learner: svc, features: svd, folds: 3, kernel: [linear, rbf], C: [1, 10, 30], gamma: [0.1, 1]}
    RF:
      {learner: random_forest, features: svd, folds: 3, max_depth: [6, 12], min_samples_split: [5, 15], min_samples_leaf: [1, 5]}
    LR: {learner: logistic_regression, features: svd, folds: 3, C: [0.1, 1, 10, 100], max_iter: 1000}
    LSTM_onFly: {learner: lstm, features: on_the_fly}
    LSTM_Pre: {learner: lstm, features: word2vec}
    LSTM_Bi: {learner: bilstm, features: word2vec}
    GRU: {learner: gru, features: word2vec}
