"""ER, PR and HER2, and the stains that are scored as a percentage: Ki-67 and PD-L1."""

import re
from collections.abc import Iterator

from ocpipe.components.values.names import find_names
from ocpipe.components.values.phrases import Phrases
from ocpipe.components.values.results import read_results
from ocpipe.components.values.stain_grammar import stain_grammar
from ocpipe.components.values.stain_results import READERS
from ocpipe.components.values.value import Value
from ocpipe.components.values.wording import Wording
from ocpipe.pipeline.anchors import Anchors
from ocpipe.pipeline.invasion import IN_SITU, INVASIVE, find_invasive
from ocpipe.pipeline.layout import Layout

_KINDS = ("er", "pr", "her2", "her2_fish", "ki67", "pd_l1")
_BOTH_RECEPTORS = Phrases(("hormone receptor", "hormone receptors"))
_ABBREVIATED = r"(?:[ ]\((?:er|pg?r|her-?2)\))?"
_TRIPLE_ANCHORS = Anchors(" triple ", " tnbc ")
_TRIPLE = re.compile(r"triple[ \-]+(?:(?P<negative>neg(?:ative)?)|positive)\b|(?P<short>tnbc)")
# British letters give both Allred scores without a word: "ER8 PR6", "ER 0, PR 0".
_BARE_SCORES = re.compile(
    r"(?P<er>er ?(?P<er_score>[0-8]))[ ,/]{1,3}(?P<pr>pg?r ?(?P<pr_score>[0-8]))(?![\w%+/]|\.\d| %)"
)
_LEAST_POSITIVE_SCORE = "3"
# "DCIS: ", "In situ component:", "the DCIS is strongly "
_IN_SITU_LABEL = re.compile(
    rf"{IN_SITU}(?: \([dl]cis\))?(?: (?:components?|cells|carcinoma|portion))?"
    r"(?::| (?:is|are|was|shows?)(?: [a-z]+ly)?)[\s\-]*\Z"
)
# " (90%) in the DCIS"
_PART_AFTER = re.compile(
    r"(?: ?\([^()]{0,30}\))? (?:in|for|on) (?:the )?(?:(?:ductal|lobular|carcinoma) )*"
    rf"(?:(?P<in_situ>{IN_SITU})(?! and inva)|{INVASIVE})"
)
_LABEL_REACH = 80
_LIST_GAP = 40


class Receptors:
    """The detail is the percentage or the score, or "in situ" for a stain of the in-situ part."""

    def __init__(self, wording: Wording) -> None:
        names = {kind: wording.names(kind) for kind in _KINDS} | {"hormone": _BOTH_RECEPTORS}
        self._anchors = Phrases(name for listed in names.values() for name in listed).anchors()
        self._name = re.compile("|".join(f"(?P<{kind}>{listed}{_ABBREVIATED})" for kind, listed in names.items()))
        self._grammar = stain_grammar(wording)

    def find(self, layout: Layout) -> Iterator[Value]:
        names = self._without_other_fish(layout, find_names(layout, self._anchors, self._name))
        scored = [value for name in names if name["er"] for value in _bare_scores(layout, name)]
        taken = {value.begin for value in scored}
        names = [name for name in names if name.start() not in taken and not _is_part_of_code(layout, name)]
        values = [*_triple(layout), *scored]
        for result in read_results(layout, names, self._grammar):
            values += READERS[result.name.lastgroup or ""](layout, result)
        return _marked_in_situ(layout, sorted(values, key=lambda value: value.begin))

    def _without_other_fish(self, layout: Layout, names: list[re.Match[str]]) -> list[re.Match[str]]:
        """FISH is a name only soon after HER2's own result: "HER2 2+, FISH negative"."""
        kept: list[re.Match[str]] = []
        for name in names:
            after_her2 = kept and kept[-1]["her2"] and name.start() - kept[-1].end() < 120
            if not name["her2_fish"] or (
                after_her2 and self._grammar.result.match(layout.low, kept[-1].end(), name.start())
            ):
                kept.append(name)
        return kept


def _is_part_of_code(layout: Layout, name: re.Match[str]) -> bool:
    """Whether it is like the block "PR3", and unlike "ER90%"."""
    return layout.low[name.end() : name.end() + 1].isdigit() and "%" not in layout.low[name.end() : name.end() + 4]


def _triple(layout: Layout) -> Iterator[Value]:
    for start in layout.starts(_TRIPLE_ANCHORS):
        if found := _TRIPLE.match(layout.low, start):
            status = "negative" if found["negative"] or found["short"] else "positive"
            yield from (Value(kind, status, *found.span()) for kind in ("er", "pr", "her2"))


def _bare_scores(layout: Layout, name: re.Match[str]) -> Iterator[Value]:
    if found := _BARE_SCORES.match(layout.low, name.start()):
        for kind in ("er", "pr"):
            score = found[f"{kind}_score"]
            status = "positive" if score >= _LEAST_POSITIVE_SCORE else "negative"
            yield Value(kind, status, *found.span(kind), f"Allred {score}/8" if score != "0" else None)


def _marked_in_situ(layout: Layout, stains: list[Value]) -> Iterator[Value]:
    """A label such as "DCIS:" holds for the list of stains that follows it."""
    labelled, done = False, 0
    for stain in stains:
        gap = layout.low[max(done, stain.begin - _LABEL_REACH) : stain.begin]
        if _IN_SITU_LABEL.search(gap):
            labelled = not find_invasive(re.split(r"[\n;]", gap.rstrip())[-1])
        elif len(gap) > _LIST_GAP or find_invasive(gap):
            labelled = False
        done = stain.end
        after = _PART_AFTER.match(layout.low, done)
        yield stain._replace(detail="in situ") if (after["in_situ"] if after else labelled) else stain
