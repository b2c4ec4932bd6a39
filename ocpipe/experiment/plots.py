"""The report's plots. Each is one panel that fits a phone, so that a narrow page wraps them and shrinks no label."""

import base64
import io
import warnings
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from sklearn.metrics import precision_recall_curve, roc_curve

from ocpipe.components.classifier.arrays import Floats, Integers
from ocpipe.components.classifier.cohort.building import Cohort
from ocpipe.components.classifier.cohort.classes import UNLABELLED
from ocpipe.components.classifier.cohort.terms import NO_KEYWORD
from ocpipe.components.classifier.features.bag import Bag
from ocpipe.components.classifier.study.features import BagSettings
from ocpipe.experiment.intervals import Difference, Estimate
from ocpipe.experiment.measures import MEASURES
from ocpipe.experiment.results import Result
from ocpipe.experiment.trials import BASELINE

# Okabe and Ito's colours, which people with any colour vision tell apart.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9")
GREY, BLACK = "#b4b4b4", "#000000"
STYLE: Any = {
    "font.size": 9,
    "axes.titlesize": 10,
    "svg.fonttype": "none",
    "svg.hashsalt": "ocpipe",
    "text.parse_math": False,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.frameon": False,
    "figure.constrained_layout.use": True,
}
WIDTH_INCHES = 3.9
LONGEST_LABEL = 34
COMPARED = ("auc", "f1", "precision", "recall", "accuracy")
GRID = np.linspace(0, 1, 101)
CALIBRATION_BINS = 8
MOST_POINTS = 3000

# The colour of each model, by its name.
Colours = dict[str, str]


class Plot(NamedTuple):
    """`address` holds the whole SVG image."""

    title: str
    address: str


def model_colours(ranked: Sequence[Result]) -> Colours:
    """The best models get a colour of their own, the baseline is black and the rest are grey."""
    names = [result.model for result in ranked if result.model != BASELINE]
    return dict.fromkeys(names, GREY) | dict(zip(names, COLOURS, strict=False)) | {BASELINE: BLACK}


def comparison(ranked: Sequence[Result], colours: Colours) -> Iterator[Plot]:
    """Yields each model's measures with their intervals, and its paired difference from the best."""

    def draw(intervals: Sequence[Estimate | Difference], reference: float | None, axes: Axes) -> None:
        means, lows, highs = np.array([interval[:3] for interval in intervals]).T
        rows, own = range(len(ranked)), [colours[result.model] for result in ranked]
        axes.hlines(rows, lows, highs, colors=own)
        axes.scatter(means, rows, 16, own)
        axes.set_yticks(rows, [_shortened(result.model) for result in ranked])
        axes.set(ylim=(len(ranked) - 0.5, -0.5), axisbelow=True)
        axes.grid(color="#eee")
        if reference is not None:
            axes.axvline(reference, color="grey", linestyle=":")

    height = 0.7 + 0.19 * len(ranked)
    behind = [result.behind_best or Difference(0, 0, 0) for result in ranked]
    yield _plot("AUC behind the best", partial(draw, behind, 0), height)
    for name in COMPARED:
        estimates = [result.estimates[name] for result in ranked]
        yield _plot(MEASURES[name], partial(draw, estimates, 0.5 if name == "auc" else None), height)


def curves(results: Sequence[Result], colours: Colours) -> Iterator[Plot]:
    """Yields the ROC, precision-recall and calibration curves of all the models."""

    def draw(curve: Callable[[Result], tuple[Floats, Floats]], x_label: str, y_label: str, axes: Axes) -> None:
        for result in results:
            colour = colours[result.model]
            style: Any = {"linewidth": 0.6, "zorder": 1} if colour == GREY else {"linewidth": 1.4}
            axes.plot(*curve(result), "--" if result.model == BASELINE else "-", color=colour, **style)
        if curve is not _precision_recall:
            axes.axline((0, 0), slope=1, color="grey", linestyle=":", linewidth=0.8)
        top = min(1.01, 1.1 * max(axes.dataLim.max)) if curve is _calibration else 1.01
        axes.set(xlabel=x_label, ylabel=y_label, xlim=(-0.01, top), ylim=(-0.01, top))

    yield _plot("ROC", partial(draw, _roc, "1 − specificity", "Recall"))
    yield _plot("Precision and recall", partial(draw, _precision_recall, "Recall", "Precision"))
    yield _plot("Calibration", partial(draw, _calibration, "Probability given", "Share observed"))


def training_curves(result: Result, colours: Colours) -> Iterator[Plot]:
    """Yields a network's accuracy and loss by epoch, on the first split."""
    trial = result.trials[0]

    def draw(quantity: str, axes: Axes) -> None:
        for part, line in (("training", "--"), ("validation", ".-")):
            values = [epoch[f"{part}_{quantity}"] for epoch in trial.epochs]
            axes.plot(range(1, len(values) + 1), values, line, color=colours[result.model], label=part)
        axes.axvline(int(trial.chosen["epoch"]), color="grey", linestyle=":", label="epoch kept")
        axes.set(xlabel="Epoch", ylabel=quantity.capitalize())
        axes.locator_params(axis="x", integer=True)
        axes.figure.legend(loc="outside lower center", ncols=3)

    for quantity in ("accuracy", "loss"):
        yield _plot(f"{_shortened(result.model)}: {quantity}", partial(draw, quantity), 2.5)


def svd_scatter(cohort: Cohort, settings: BagSettings, train: Integers) -> Iterator[Plot]:
    """Yields, for each kind of label, the examples on the first two singular vectors of the training TF-IDF."""
    corpus, classes = cohort.corpus, cohort.classes
    shown = np.arange(len(corpus))
    if settings.window:
        # Notes without a keyword are all alike, and would take up the first component.
        shown = np.flatnonzero([terms != [NO_KEYWORD] for terms in corpus.sequences(settings.terms, window=True)])
    bag = Bag(replace(settings, svd=2), corpus.take(np.intersect1d(train, shown)), seed=0)
    if bag.components is None or len(bag.components) < 2:
        return
    rows = np.random.default_rng(0).permutation(shown)[:MOST_POINTS]
    points = bag.transform(corpus.take(rows)).values
    # Only so many colours can be told apart, so the largest classes get them.
    sizes = np.bincount(cohort.targets[cohort.targets != UNLABELLED], minlength=len(classes))
    coloured = np.sort(np.argsort(-sizes, kind="stable")[: len(COLOURS)])

    def draw(labels: Integers, axes: Axes) -> None:
        groups = [(classes[n], labels == n, colour) for n, colour in zip(coloured, COLOURS, strict=False)]
        if len(classes) > len(coloured):
            groups.insert(0, ("other classes", ~np.isin(labels, [*coloured, UNLABELLED]), GREY))
        x, y = points.T
        dots = [axes.scatter(x[own], y[own], 10, color=colour, alpha=0.7, linewidths=0) for _, own, colour in groups]
        axes.update_datalim(points)  # so that the panels share their scale
        axes.set(xlabel="First component", ylabel="Second component")
        names = [_shortened(name, LONGEST_LABEL // 2) for name, _, _ in groups]
        axes.figure.legend(dots, names, loc="outside lower center", ncols=2, markerscale=2)

    for kind, labels in cohort.labels.items():
        yield _plot(f"By {kind} label", partial(draw, labels[rows]), 4)


def _plot(title: str, draw: Callable[[Axes], None], height_inches: float = 3.6) -> Plot:
    content = io.BytesIO()
    with matplotlib.rc_context(STYLE), warnings.catch_warnings():
        # The browser draws the text, with its own fonts.
        warnings.filterwarnings("ignore", "Glyph")
        figure = Figure((WIDTH_INCHES, height_inches))
        figure.suptitle(title, fontsize="large")
        draw(figure.subplots())
        figure.savefig(content, format="svg", metadata={"Date": None})
    return Plot(title, "data:image/svg+xml;base64," + base64.b64encode(content.getvalue()).decode())


def _shortened(label: str, longest: int = LONGEST_LABEL) -> str:
    """The end is kept, since a model's name ends with its features."""
    return label if len(label) <= longest else f"{label[: longest // 2]}…{label[1 - longest // 2 :]}"


def _mean_curve(result: Result, curve: Callable[[Integers, Floats], Floats]) -> Floats:
    """Returns the mean over the test sets and classes, at each point of `GRID`."""
    pairs = [(test.truth == c, test.probabilities[:, c]) for test in result.tests for c in test.scored_classes]
    each = [curve(actual, scores) for actual, scores in pairs if 0 < actual.sum() < len(actual)]
    return np.asarray(np.mean(each, axis=0)) if each else np.full(len(GRID), np.nan)


def _roc(result: Result) -> tuple[Floats, Floats]:
    recalls = _mean_curve(result, lambda actual, scores: np.interp(GRID, *roc_curve(actual, scores)[:2]))
    return np.append(0, GRID), np.append(0, recalls)


def _precision_recall(result: Result) -> tuple[Floats, Floats]:
    """Returns the precision at the highest threshold that reaches each recall above 0."""

    def precisions(actual: Integers, scores: Floats) -> Floats:
        precision, recall, _ = precision_recall_curve(actual, scores)
        return np.asarray(precision[-2::-1][recall[-2::-1].searchsorted(GRID)])

    return GRID[1:], _mean_curve(result, precisions)[1:]


def _calibration(result: Result) -> tuple[Floats, Floats]:
    """Returns the given and the observed share in bins of equal size, for the positive or else the likeliest class."""
    probabilities = np.vstack([test.probabilities for test in result.tests])
    judged = probabilities.argmax(axis=1) if probabilities.shape[1] > 2 else np.ones(len(probabilities), int)
    given = probabilities[np.arange(len(judged)), judged]
    observed = np.concatenate([test.truth for test in result.tests]) == judged
    bins = np.array_split(np.argsort(given), min(CALIBRATION_BINS, len(given)))
    return np.array([given[rows].mean() for rows in bins]), np.array([observed[rows].mean() for rows in bins])
