"""How often a study's 95% intervals miss the truth, by simulation.

python -m benchmarks.intervals [RUNS]

Each run draws a new cohort, and splits it as a study does. A ridge regression is trained on each split. The truth is
what those models score on new patients, which on noise is an AUC of exactly 0.5. The last column counts the runs in
which the lead of the best of three models over another is called real, and is not.
"""

import math
import sys
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import ndtr

from ocpipe.bootstrap import interval
from ocpipe.components.classifier.learners.folds import folds, hold_out
from ocpipe.experiment.intervals import Bootstrap
from ocpipe.experiment.measures import MEASURES, Predictions

FEATURES = 30
RIDGE = 30
DRAWS = 200
MODELS = 3
DESIGNS = {
    "One split": lambda labels, patients: [hold_out(labels, patients, 0.3, 1)],
    "Five repeats": lambda labels, patients: [hold_out(labels, patients, 0.3, seed) for seed in range(5)],
    "Five folds, twice": lambda labels, patients: [*folds(labels, patients, 5, 1), *folds(labels, patients, 5, 2)],
}


@dataclass
class Population:
    """Normal features of unit variance. The classes lie `distance` apart, and a patient's notes are much alike."""

    patients: int
    prevalence: float
    distance: float = 0
    notes: int = 1

    @property
    def shift(self) -> np.ndarray:
        return np.full(FEATURES, self.distance / np.sqrt(FEATURES))

    def draw(self, random: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
        """Returns each note's label and patient. There are at least five patients of each class."""
        positives = np.clip(random.binomial(self.patients, self.prevalence), 5, self.patients - 5)
        patients = np.repeat(np.arange(self.patients), self.notes)
        return (patients < positives).astype(int), patients

    def features(self, labels: np.ndarray, patients: np.ndarray, random: np.random.Generator) -> np.ndarray:
        shared, own = random.normal(size=(self.patients, FEATURES)), random.normal(size=(len(labels), FEATURES))
        return 0.8 * shared[patients] + 0.6 * own + np.outer(labels, self.shift)

    def truth(self, weights: np.ndarray, threshold: float) -> list[float]:
        """Returns the `MEASURES` of a linear model on endless new patients."""
        norm, gap, share = np.linalg.norm(weights), weights @ self.shift, self.prevalence
        recall, specificity = ndtr((gap - threshold) / norm), ndtr(threshold / norm)
        claimed = share * recall + (1 - share) * (1 - specificity)
        accuracy = share * recall + (1 - share) * specificity
        precision, f1 = share * recall / claimed, 2 * share * recall / (share + claimed)
        return [ndtr(gap / norm / np.sqrt(2)), accuracy, precision, recall, f1, specificity, recall + specificity - 1]


POPULATIONS = {
    "Noise, 60 patients": Population(60, 0.4),
    "Noise, 400 patients": Population(400, 0.3),
    "Noise, 100 patients of 4 notes": Population(100, 0.3, notes=4),
    "Signal, 400 patients": Population(400, 0.3, distance=1.5),
    "Strong signal, 100 patients, 15% positive": Population(100, 0.15, distance=3.5),
}


class Run(NamedTuple):
    # For each of the measures, whether the first model's interval missed.
    missed: np.ndarray
    percentiles_missed: bool
    auc_width: float
    false_lead: bool


def simulate(population: Population, design: str, seed: int, models: int = MODELS) -> Run:
    random = np.random.default_rng(seed)
    labels, patients = population.draw(random)
    splits, scored = DESIGNS[design](labels, patients), []
    for _ in range(models):
        features = population.features(labels, patients, random)
        tests, truths = zip(*(_test(population, features, labels, *split) for split in splits), strict=True)
        scored.append((Bootstrap.of(tests, patients, DRAWS, seed), np.mean(truths, axis=0)))
    first, truth = scored[0]
    _, lows, highs, _ = np.array(list(first.estimates().values())).T
    low, high = interval(first.drawn[:, 0])
    (best, best_truth), *rest = sorted(scored, key=lambda pair: -pair[0].means[0])
    pairs = math.comb(models, 2)
    false_lead = any(best.lead_over(each, pairs)["auc"].low > max(best_truth[0] - own[0], 0) for each, own in rest)
    return Run((truth < lows) | (highs < truth), not low <= truth[0] <= high, highs[0] - lows[0], false_lead)


def _test(
    population: Population, features: np.ndarray, labels: np.ndarray, train: np.ndarray, test: np.ndarray
) -> tuple[Predictions, list[float]]:
    centred = features[train] - features[train].mean(axis=0)
    weights = np.linalg.solve(centred.T @ centred + RIDGE * np.eye(FEATURES), centred.T @ labels[train])
    scores = features @ weights
    threshold = np.mean([scores[train][labels[train] == label].mean() for label in (0, 1)])
    both = np.column_stack([-scores[test], scores[test]])
    predictions = Predictions(test, labels[test], both, (scores[test] > threshold).astype(int), train)
    return predictions, population.truth(weights, threshold)


def main(count: int) -> None:
    columns = ["cohort", "design", "AUC by plain percentiles", *MEASURES.values(), "AUC's width", "false lead"]
    print(f"Misses in {count} runs\n\n| {' | '.join(columns)} |\n{'|---' * len(columns)}|")
    for name, population in POPULATIONS.items():
        for design in DESIGNS:
            runs = (simulate(population, design, seed) for seed in range(count))
            missed, percentiles, width, lead = (np.mean(each, axis=0) for each in zip(*runs, strict=True))
            cells = [f"{share:.1%}" for share in (percentiles, *missed)]
            print(f"| {name} | {design} | {' | '.join(cells)} | {width:.2f} | {lead:.1%} |", flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 1000)
