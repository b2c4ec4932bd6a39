"""Labels notes by rules, to train on where few have a true label, as in the treatment-change paper."""

from collections.abc import Sequence
from pathlib import Path

from ocpipe.pipeline.annotator import Annotator, parameter
from ocpipe.pipeline.document import Document
from ocpipe.typesystem.ctakes import SENTENCE
from ocpipe.typesystem.own import LABEL

BUILT_IN_RULES = ("treatment_change",)


class WeakLabeller(Annotator):
    """Gives each note the label of the first rule that it meets."""

    name = "weak_labeller"
    needs = (SENTENCE,)
    adds = (LABEL,)

    rules: str = parameter(
        BUILT_IN_RULES[0], built_in=BUILT_IN_RULES, help="The built-in rules, or a YAML file of rules."
    )

    def prepare(self) -> None:
        from ocpipe.components.weak_labeller.rules import read_rules

        built_in = self.rules in BUILT_IN_RULES
        self._rules = read_rules(Path(__file__).with_name(f"{self.rules}.yaml") if built_in else Path(self.rules))

    def process(self, documents: Sequence[Document]) -> None:
        for document in documents:
            sentences = [document.text[sentence.begin : sentence.end] for sentence in document.select(SENTENCE)]
            if (value := self._rules.label(sentences)) is not None:
                document.add_label(self._rules.name, value)
