"""The learners that a study can name, with their settings."""

from dataclasses import dataclass
from typing import Any, Literal, get_args

from ocpipe.pipeline.errors import OcpipeError

# The settings of scikit-learn that a study may give. The seed is the study's, and no fit may build on an earlier one.
ESTIMATOR_SETTINGS = {
    "multinomial_nb": "alpha class_prior fit_prior",
    "bernoulli_nb": "alpha binarize class_prior fit_prior",
    "knn": "metric n_neighbors p weights",
    "svc": "C class_weight coef0 degree gamma kernel max_iter tol",
    "linear_svc": "C class_weight dual fit_intercept intercept_scaling loss max_iter penalty tol",
    "random_forest": "bootstrap ccp_alpha class_weight criterion max_depth max_features max_leaf_nodes max_samples "
    "min_impurity_decrease min_samples_leaf min_samples_split n_estimators n_jobs",
    "logistic_regression": "C class_weight fit_intercept l1_ratio max_iter solver tol",
    "sgd": "alpha average class_weight eta0 fit_intercept l1_ratio learning_rate loss max_iter n_iter_no_change "
    "penalty tol",
}
Architecture = Literal["lstm", "bilstm", "gru", "kcnn"]
ARCHITECTURES = get_args(Architecture)


@dataclass
class GridSettings:
    """A scikit-learn estimator. A setting that is a list is searched by AUC, with that many `folds`."""

    estimator: str
    settings: dict[str, Any]
    folds: int = 5

    def __post_init__(self) -> None:
        if self.folds < 2 or [] in self.settings.values():
            raise OcpipeError("folds must be 2 or more, and no list of settings can be empty.")


@dataclass
class NetworkSettings:
    """`keep` is the share of units that dropout keeps. Training stops after `patience` epochs without a gain."""

    architecture: Architecture
    filters: int = 32
    kernel: int = 3
    units: int = 100
    batch_size: int = 64
    keep: float = 1.0
    learning_rate: float = 0.001
    epochs: int = 50
    patience: int = 5
    validation_share: float = 0.1

    def __post_init__(self) -> None:
        if min(self.filters, self.kernel, self.units, self.epochs, self.patience) < 1 or self.batch_size < 2:
            raise OcpipeError("sizes and epochs must be 1 or more, and batch_size 2 or more.")
        if not (0 < self.keep <= 1 and 0 < self.validation_share < 1 and self.learning_rate > 0):
            raise OcpipeError("keep and validation_share must be shares above 0, and learning_rate above 0.")


@dataclass
class StackSettings:
    """The default learner has no settings."""


LearnerSettings = GridSettings | NetworkSettings | StackSettings
LEARNERS = (*ESTIMATOR_SETTINGS, *ARCHITECTURES, "stack")
