"""Works out how the patients with a reference were chosen, and so whom each of them stands for."""

from collections.abc import Collection, Mapping, Sequence, Set
from dataclasses import dataclass, field
from enum import Enum

from ocpipe.pipeline.errors import OcpipeError
from ocpipe.validation.worklist import LEAST_SURE, RANDOM, Worklist

_ALL = "all"
# From this share of the cohort on, its least sure patients are merely among the others.
_NEARLY_ALL = 0.9


class Method(Enum):
    WHOLE_COHORT = "whole cohort"
    RANDOM_SAMPLE = "random sample"
    NOT_KNOWN = "not drawn by ocpipe"
    LEAST_SURE = "least sure, not random"

    @property
    def has_intervals(self) -> bool:
        return self is not Method.LEAST_SURE


@dataclass(frozen=True)
class Design:
    """`strata` has the patients to score, and `sizes` the number of patients that each stratum stands for."""

    method: Method
    strata: Mapping[str, str]
    sizes: Mapping[str, int]
    sample: Worklist | None = None
    notices: Sequence[str] = field(default_factory=list)

    @property
    def is_weighted(self) -> bool:
        return len(self.sizes) > 1


def design_of(
    judged: Set[str], cohort: int, worklists: Sequence[Worklist], from_review: bool, allow_biased: bool
) -> Design:
    """`judged` are the patients that have a reference, and `cohort` counts all.

    A registry's table owes nothing to a worklist, unless most of its patients are on one.
    """
    if len(judged) == cohort:
        return _unweighted(Method.WHOLE_COHORT, judged)
    chosen = judged & {name for each in worklists if each.method == LEAST_SURE for name in each.patients}
    samples = [each for each in reversed(worklists) if _was_followed(each, judged, chosen, from_review)]
    if samples:
        sample = max(samples, key=lambda each: (len(judged & each.patients.keys()), -len(each.patients)))
        return _weighted(sample, [name for name in sample.patients if name in judged], len(judged), cohort)
    is_biased = bool(chosen) if from_review else 2 * len(chosen) > len(judged)
    if not is_biased or len(judged) >= _NEARLY_ALL * cohort:
        return _unweighted(Method.NOT_KNOWN, judged)
    if not allow_biased:
        raise OcpipeError(
            f"{len(chosen):,} of these {len(judged):,} patients were picked as the least sure. They are no random "
            "sample, and their scores would not be the cohort's. Draw a sample with `ocpipe worklist --random` and "
            "review it; or give --not-random, to score them as what they are."
        )
    return _unweighted(Method.LEAST_SURE, judged)


def _was_followed(sample: Worklist, judged: Set[str], chosen: Set[str], from_review: bool) -> bool:
    """Patients who were picked in another way, as the `chosen` were, may be in a random sample by chance."""
    done = judged & sample.patients.keys()
    if sample.method != RANDOM or (len(done) < len(sample.patients) and 2 * len(done & chosen) >= len(done)):
        return False
    return 2 * len(done) > len(judged - chosen) or (from_review and 2 * len(done) > len(sample.patients))


def _unweighted(method: Method, judged: Collection[str]) -> Design:
    return Design(method, dict.fromkeys(sorted(judged), _ALL), {_ALL: len(judged)})


def _weighted(sample: Worklist, drawn: Sequence[str], judged: int, cohort: int) -> Design:
    strata = {name: sample.patients[name] for name in drawn}
    if missing := sorted(sample.sizes.keys() - set(strata.values())):
        raise OcpipeError(
            f"No patient of the random sample has been reviewed in the stratum '{missing[0]}', so nothing is known of "
            f"its {sample.sizes[missing[0]]:,} patients. Review the worklist from its top."
        )
    notices = []
    if left := len(sample.patients) - len(drawn):
        notices.append(
            f"Patients of the sample without a reference: {left:,}. The others stand in for them, which is right "
            "only if the worklist was followed from its top."
        )
    if others := judged - len(drawn):
        notices.append(f"Patients left out, since they are not in the random sample: {others:,}.")
    if cohort != (then := sum(sample.sizes.values())):
        notices.append(f"The sample stands for the {then:,} patients that it was drawn from. There are now {cohort:,}.")
    return Design(Method.RANDOM_SAMPLE, strata, sample.sizes, sample, notices)
