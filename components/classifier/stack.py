"""The default learner: linear models read the terms, and trees weigh their verdicts against the stated values."""

from dataclasses import dataclass

from ocpipe.components.classifier.inputs import Floats, Inputs
from ocpipe.components.classifier.learners import GridSearch, Task, Training


@dataclass
class Stack:
    folds: int = 5

    def fit(self, inputs: Inputs, task: Task) -> Training:
        self.linear = GridSearch("linear_svc", {"class_weight": "balanced"})
        return self.linear.fit(inputs, task)

    def scores(self, inputs: Inputs) -> Floats:
        return self.linear.scores(inputs)
