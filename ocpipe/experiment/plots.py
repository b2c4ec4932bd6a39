"""The report's plots, each as the address of an SVG image that holds its own data."""

import base64
import io
import warnings
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import matplotlib
import numpy as np
from matplotlib.figure import Figure
from sklearn.metrics import precision_recall_curve, roc_curve

from ocpipe.components.classifier.arrays import Floats, Integers
from ocpipe.components.classifier.cohort.building import Cohort
from ocpipe.components.classifier.cohort.classes import UNLABELLED
from ocpipe.components.classifier.cohort.terms import NO_KEYWORD
from ocpipe.components.classifier.features.bag import Bag
from ocpipe.components.classifier.study.features import BagSettings
from ocpipe.experiment.measures import MEASURES
from ocpipe.experiment.results import Result
from ocpipe.experiment.trials import BASELINE

# Okabe and Ito's colours, which people with any colour vision tell apart.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9")
STYLE: Any = {
    "font.size": 9,
    "svg.fonttype": "none",
    "svg.hashsalt": "ocpipe",
    "text.parse_math": False,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.frameon": False,
    "figure.constrained_layout.use": True,
}
WIDTH = 11
GRID = np.linspace(0, 1, 101)
CALIBRATION_BINS = 8
MOST_POINTS = 3000


def _image(draw: Callable[[Figure], None], height: float, width: float = WIDTH) -> str:
    content = io.BytesIO()
    with matplotlib.rc_context(STYLE), warnings.catch_warnings():
        # The browser draws the text, with its own fonts.
        warnings.filterwarnings("ignore", "Glyph")
        figure = Figure((width, height))
        draw(figure)
        figure.savefig(content, format="svg", metadata={"Date": None})
    return "data:image/svg+xml;base64," + base64.b64encode(content.getvalue()).decode()


def comparison(results: Sequence[Result]) -> str:
    def draw(figure: Figure) -> None:
        colours = ["black" if result.model == BASELINE else COLOURS[0] for result in results]
        panels = figure.subplots(1, 5, sharey=True)
        for axes, name in zip(panels, MEASURES, strict=False):
            means, lows, highs, _ = zip(*(result.estimates[name] for result in results), strict=True)
            axes.hlines(range(len(results)), lows, highs, colors=colours, alpha=0.5)
            axes.scatter(means, range(len(results)), 14, colours)
            axes.set(title=MEASURES[name], ylim=(len(results) - 0.5, -0.5))
            axes.grid(color="#eee")
            axes.set_axisbelow(True)
        panels[0].axvline(0.5, color="grey", linestyle=":")
        panels[0].set_yticks(range(len(results)), [result.model for result in results])

    return _image(draw, 0.8 + 0.2 * len(results))


def curves(results: Sequence[Result]) -> str:
    """The models with the highest AUC are in colour, the others in grey."""

    def draw(figure: Figure) -> None:
        roc, precision, calibration = figure.subplots(1, 3)
        colours = iter(COLOURS)
        for result in results:
            style: dict[str, Any] = {"color": "#ccc", "linewidth": 0.6, "zorder": 1}
            if result.model == BASELINE:
                style = {"color": "black", "linestyle": "--", "linewidth": 1, "label": result.model}
            elif colour := next(colours, None):
                style = {"color": colour, "linewidth": 1.5, "label": result.model}
            pairs = [(test.truth == c, test.probabilities[:, c]) for test in result.tests for c in test.scored_classes]
            if mixed := [(actual, scores) for actual, scores in pairs if 0 < actual.sum() < len(actual)]:
                roc.plot([0, *GRID], [0, *np.mean([_roc(*pair) for pair in mixed], axis=0)], **style)
                precision.plot(GRID[1:], np.mean([_precision(*pair) for pair in mixed], axis=0), **style)
            calibration.plot(*_calibration(result), **style, marker="." if "label" in style else "")
        for axes in (roc, calibration):
            axes.axline((0, 0), slope=1, color="grey", linestyle=":", linewidth=0.8)
        limits = {"xlim": (-0.01, 1.01), "ylim": (-0.01, 1.01)}
        roc.set(title="ROC", xlabel="1 − specificity", ylabel="Recall", **limits)
        precision.set(title="Precision and recall", xlabel="Recall", ylabel="Precision", **limits)
        top = min(1.01, 1.1 * max(calibration.dataLim.max))
        calibration.set(
            title="Calibration", xlabel="Probability given", ylabel="Share observed", xlim=(0, top), ylim=(0, top)
        )
        figure.legend(*calibration.get_legend_handles_labels(), loc="outside lower center", ncols=4)

    return _image(draw, 4)


def _roc(actual: Integers, scores: Floats) -> Floats:
    false_rate, true_rate, _ = roc_curve(actual, scores)
    return np.asarray(np.interp(GRID, false_rate, true_rate))


def _precision(actual: Integers, scores: Floats) -> Floats:
    """The precision at the highest threshold that reaches each recall above 0."""
    precision, recall, _ = precision_recall_curve(actual, scores)
    return np.asarray(precision[-2::-1][recall[-2::-1].searchsorted(GRID[1:])])


def _calibration(result: Result) -> tuple[list[float], list[float]]:
    """In bins of equal size: for the positive class or, with many classes, for the likeliest one."""
    probabilities = np.vstack([test.probabilities for test in result.tests])
    judged = probabilities.argmax(axis=1) if probabilities.shape[1] > 2 else np.ones(len(probabilities), int)
    given = probabilities[np.arange(len(judged)), judged]
    observed = np.concatenate([test.truth for test in result.tests]) == judged
    bins = np.array_split(np.argsort(given), min(CALIBRATION_BINS, len(given)))
    return [given[rows].mean() for rows in bins], [observed[rows].mean() for rows in bins]


def training_curves(results: Sequence[Result]) -> str | None:
    """Of each network's first split."""
    networks = [result for result in results if result.trials[0].epochs]

    def draw(figure: Figure) -> None:
        panels = figure.subplots(2, len(networks), sharex="col", sharey="row", squeeze=False)
        for column, result in zip(panels.T, networks, strict=True):
            epochs = result.trials[0].epochs
            for axes, quantity in zip(column, ("accuracy", "loss"), strict=True):
                for part, colour in zip(("training", "validation"), COLOURS, strict=False):
                    values = [epoch[f"{part}_{quantity}"] for epoch in epochs]
                    axes.plot(range(1, len(values) + 1), values, ".-", color=colour, label=part)
                axes.axvline(int(result.trials[0].chosen["epoch"]), color="grey", linestyle=":", label="epoch kept")
            column[0].set_title(result.model, fontsize=9)
            column[1].set_xlabel("Epoch")
            column[1].locator_params(axis="x", integer=True)
        panels[0, 0].set_ylabel("Accuracy")
        panels[1, 0].set_ylabel("Loss")
        figure.legend(*panels[0, 0].get_legend_handles_labels(), loc="outside lower center", ncols=3)

    return _image(draw, 4.2) if networks else None


def svd_scatter(cohort: Cohort, settings: BagSettings, train: Integers) -> str | None:
    """The examples on the first two singular vectors of the training examples' TF-IDF, by each kind of label."""
    corpus, classes = cohort.corpus, cohort.classes
    shown = np.arange(len(corpus))
    if settings.window:
        # Notes without a keyword are all alike, and would take up the first component.
        shown = np.flatnonzero([terms != [NO_KEYWORD] for terms in corpus.sequences(settings.terms, window=True)])
    bag = Bag(replace(settings, svd=2), corpus.take(np.intersect1d(train, shown)), seed=0)
    if bag.components is None or len(bag.components) < 2:
        return None
    rows = np.random.default_rng(0).permutation(shown)[:MOST_POINTS]
    points = bag.transform(corpus.take(rows)).values
    # Only so many colours can be told apart: the largest classes get them.
    sizes = np.bincount(cohort.targets[cohort.targets != UNLABELLED], minlength=len(classes))
    coloured = np.sort(np.argsort(-sizes, kind="stable")[: len(COLOURS)])

    def draw(figure: Figure) -> None:
        [panels] = figure.subplots(1, len(cohort.labels), sharex=True, sharey=True, squeeze=False)
        for axes, (kind, labels) in zip(panels, cohort.labels.items(), strict=True):
            groups = [(classes[n], labels[rows] == n, colour) for n, colour in zip(coloured, COLOURS, strict=False)]
            if len(classes) > len(coloured):
                groups.insert(0, ("other classes", ~np.isin(labels[rows], [*coloured, UNLABELLED]), "#ccc"))
            dots = [
                axes.scatter(*points[own].T, 14, color=colour, alpha=0.7, linewidths=0) for _, own, colour in groups
            ]
            axes.set(title=f"By {kind} label", xlabel="First component", ylabel="Second component")
        figure.legend(dots, [name for name, _, _ in groups], loc="outside right upper", markerscale=2)

    return _image(draw, 4, min(WIDTH, 2 + 5 * len(cohort.labels)))
