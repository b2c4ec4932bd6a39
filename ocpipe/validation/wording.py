"""Puts an evaluation into words: its table, the caveat of its design, and a paragraph for a methods section."""

from collections.abc import Iterator

from ocpipe.patients.verdicts.verdict import TUMOUR
from ocpipe.pipeline.errors import counted
from ocpipe.pipeline.version import __version__
from ocpipe.validation.design import Method
from ocpipe.validation.estimates import Estimate
from ocpipe.validation.evaluation import Evaluation
from ocpipe.validation.scores import DATE_ERROR, ColumnScore

LABELS = {
    "sensitivity": "sensitivity",
    "specificity": "specificity",
    "ppv": "PPV",
    "npv": "NPV",
    "agreement": "agreement",
    "filled": "filled",
    "right_where_filled": "right where filled",
    DATE_ERROR: "median date error",
}
PARTIAL = "judged in only some of the patients, so this is no estimate for the cohort"
CAVEATS = {
    Method.NOT_KNOWN: (
        "No worklist tells how these patients were chosen, so the scores are not weighted. They hold for the cohort "
        "only if the patients are typical of it."
    ),
    Method.LEAST_SURE: (
        "Not a random sample: it holds patients who were picked as the least sure. The scores describe these patients "
        "alone, and have no intervals."
    ),
}
_MAIN_MEASURES = {
    True: ("sensitivity", "specificity", "ppv", "agreement"),
    False: ("agreement", "filled", "right_where_filled", DATE_ERROR),
}
_FOR_METHODS = ("recurrence", "recurrence_date", "distant_metastasis", TUMOUR, "site", "histology", "stage")
_COLUMNS_IN_METHODS = 5


def figure(measure: str, estimate: Estimate) -> str:
    return counted(round(estimate.value), "day") if measure == DATE_ERROR else f"{estimate.value:.1%}"


def interval(measure: str, estimate: Estimate, evaluation: Evaluation) -> str:
    if not evaluation.design.method.has_intervals or estimate.low is None or estimate.high is None:
        return ""
    scale, digits = (1, 0) if measure == DATE_ERROR else (100, 1)
    return f"{scale * estimate.low:,.{digits}f} to {scale * estimate.high:,.{digits}f}"


def tally(estimate: Estimate) -> str:
    return counted(estimate.cases, "date") if estimate.hits is None else f"{estimate.hits:,} of {estimate.cases:,}"


def heading(evaluation: Evaluation) -> str:
    design = evaluation.design
    reference = "a table" if evaluation.reviewers is None else "verdicts"
    patients = f"{len(design.strata):,} of {counted(len(evaluation.machine), 'patient')}"
    how = (", a random sample" if design.sample else "") + (", weighted to the cohort" if design.is_weighted else "")
    return f"The machine's values against {reference}: {patients}{how}."


def table_lines(evaluation: Evaluation) -> Iterator[str]:
    """For the terminal: the main measures of each column, with their 95% intervals."""
    for has_classes, measures in _MAIN_MEASURES.items():
        rows = [["", "patients", *map(LABELS.get, measures)]]
        for column in (each for each in evaluation.scores if bool(each.positive) == has_classes):
            name = column.column + ("*" if evaluation.is_partial(column) else "")
            rows.append([name, f"{column.patients:,}", *(_stated(each, column, evaluation) for each in measures)])
        widths = [max(len(str(cell)) for cell in cells) for cells in zip(*rows, strict=True)]
        lines = ("  ".join(f"{cell:{width}}" for cell, width in zip(row, widths, strict=True)) for row in rows)
        yield from ("", *map(str.rstrip, lines)) if rows[1:] else ()
    yield f"* {PARTIAL.capitalize()}.\n" if any(map(evaluation.is_partial, evaluation.scores)) else ""


def _stated(measure: str, column: ColumnScore, evaluation: Evaluation, before_limits: str = "") -> str:
    if not (estimate := column.measures.get(measure)):
        return ""
    limits = interval(measure, estimate, evaluation)
    return figure(measure, estimate) + (f" ({before_limits}{limits})" if limits else "")


def methods(evaluation: Evaluation) -> str | None:
    """The least sure patients get none, since their scores belong in no paper."""
    if evaluation.design.method is Method.LEAST_SURE:
        return None
    notes = sum(int(each.patient.get("notes", 0)) for each in evaluation.machine.values())
    whole = [each for each in evaluation.scores if not evaluation.is_partial(each)]
    chosen = [each for each in whole if each.column in _FOR_METHODS] or whole
    return " ".join(
        (
            f"Tumours and the course of disease were extracted from {counted(notes, 'note')} of "
            f"{counted(len(evaluation.machine), 'patient')} with ocpipe {__version__}.",
            *_sampling(evaluation),
            *(_result(each, evaluation) for each in chosen[:_COLUMNS_IN_METHODS]),
        )
    )


def _sampling(evaluation: Evaluation) -> Iterator[str]:
    design = evaluation.design
    patients = counted(len(design.strata), "patient")
    if design.sample:
        by = " and ".join(_in_words(column) for column in design.sample.by)
        strata = f", stratified by the extracted {by}" if design.is_weighted else ""
        drawn = len(design.sample.patients)
        part = f"{patients} of " if len(design.strata) < drawn else ""
        patients = f"{part}a random sample of {counted(drawn, 'patient')}{strata}"
    elif design.method is Method.WHOLE_COHORT:
        patients = "all patients"
    else:
        patients += " [say how they were chosen]"
    if evaluation.reviewers is None:
        reference = "a reference table [say which]"
    else:
        reference = f"a chart review by {counted(evaluation.reviewers, 'reviewer')} [say whether they saw those values]"
    yield f"For {patients}, the extracted values, before any correction, were compared with {reference}."
    if design.is_weighted:
        yield (
            "Estimates were weighted by the inverse of each stratum's sampling fraction, with 95% intervals of the "
            "Clopper-Pearson type extended to strata."
        )
    else:
        yield "The 95% intervals of proportions are of the Clopper-Pearson type."


def _result(column: ColumnScore, evaluation: Evaluation) -> str:
    wanted = ("sensitivity", "specificity", "ppv") if column.positive else ("agreement", DATE_ERROR)
    parts = []
    for measure in filter(column.measures.__contains__, wanted):
        label = LABELS[measure]
        if measure == "agreement" and DATE_ERROR in column.measures:
            label += f" within {counted(evaluation.options.days, 'day')}"
        parts.append(f"{label} was {_stated(measure, column, evaluation, '95% CI ')}")
    return f"For {_in_words(column.column)}, {', '.join(parts[:-1])}{' and ' if parts[:-1] else ''}{parts[-1]}."


def _in_words(column: str) -> str:
    return "the detection of tumours" if column == TUMOUR else column.replace("_", " ")
