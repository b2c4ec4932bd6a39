"""Turns the cells of a label column into numbered classes."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from ocpipe.components.classifier.arrays import Integers
from ocpipe.components.classifier.cohort.cells import NO, YES, YES_AND_NO, cell_key
from ocpipe.components.classifier.study.settings import Study
from ocpipe.pipeline.errors import OcpipeError

UNLABELLED = -1
MOST_CLASSES = 500


def name_classes(cells: Sequence[str], study: Study) -> list[str]:
    """Returns the names of the classes. Of two, the second is the positive: `positive`, a yes, or the rarer."""
    spellings = Counter(filter(None, cells))
    sizes = Counter(map(cell_key, spellings.elements()))
    if len(sizes) > min(MOST_CLASSES, max(sizes.total() / 2, 2)):
        raise OcpipeError(
            f"The labels take {len(sizes):,} values in {sizes.total():,} examples. "
            f"Is '{study.label}' a column of classes?"
        )
    _refuse_scores_among_words(spellings, study)
    names = _class_names(spellings)
    if study.positive and len(sizes) > 1 and (len(sizes) > 2 or cell_key(study.positive) not in sizes):
        listed = ", ".join(names.values())
        raise OcpipeError(f"'positive' must name one of two classes, and the classes are: {listed}.")
    classes = sorted(sizes)
    if len(classes) == 2:
        classes.sort(key=lambda name: (name == cell_key(study.positive or YES), name != NO, -sizes[name]))
    return [names[name] for name in classes]


def class_numbers(cells: Sequence[str], classes: Sequence[str], kind: str) -> Integers:
    numbers = {cell_key(name): number for number, name in enumerate(classes)} | {"": UNLABELLED}
    if any(cell_key(cell) not in numbers for cell in set(cells)):
        raise OcpipeError(
            f"Weak and true labels must name the same classes, but some {kind} ones are none of: {', '.join(classes)}. "
            "To do without weak labels, add --set study.weak_label=null."
        )
    return np.array([numbers[cell_key(cell)] for cell in cells])


def _class_names(spellings: Counter[str]) -> dict[str, str]:
    """Names each class by its commonest spelling. Yes and no keep to one style, not "TRUE" beside "No"."""
    written = Counter(map(str.lower, spellings.elements()))
    style = max(YES_AND_NO, key=lambda pair: written[pair[0]] * written[pair[1]])
    names: dict[str, str] = {}
    for cell in sorted(spellings, key=lambda cell: (cell.lower() not in style, -spellings[cell])):
        names.setdefault(cell_key(cell), cell)
    return names


def _refuse_scores_among_words(spellings: Counter[str], study: Study) -> None:
    """Refuses "positive" beside 1, 2 and 3, as in HER2 results, where the 1 is a score and not a yes."""
    numbers = {cell for cell in spellings if cell.isdecimal()}
    clashes = [cell for cell in spellings if cell not in numbers and cell_key(cell) in numbers]
    if clashes and numbers - {YES, NO}:
        raise OcpipeError(
            f"The column '{study.label}' mixes numbers up to {max(numbers, key=int)} with the word '{clashes[0]}', "
            f"which may or may not be the class {cell_key(clashes[0])}. Write each class in one way."
        )
