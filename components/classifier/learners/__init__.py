"""Turns numbers into scores, and scores into a class. A learner chooses its settings on folds by patient."""

from ocpipe.components.classifier.learners.contract import Learner
from ocpipe.components.classifier.learners.grid_search import GridSearch
from ocpipe.components.classifier.learners.stack import Stack
from ocpipe.components.classifier.study.learners import GridSettings, LearnerSettings, StackSettings


def make_learner(settings: LearnerSettings) -> Learner:
    if isinstance(settings, GridSettings):
        return GridSearch(settings)
    if isinstance(settings, StackSettings):
        return Stack()
    from ocpipe.components.classifier.learners.neural import Network  # only a network needs torch

    return Network(settings)
