"""How often the 95% intervals of `ocpipe evaluate patients` hold the truth, by simulation.

    python -m benchmarks.validation [RUNS]

Each case is one cohort whose right answers are known. Each run draws a sample as `ocpipe worklist` does, stratified by
the machine's recurrence, and scores it as `ocpipe evaluate patients` does. A cell gives the share of runs whose
interval holds the cohort's own value, and the mean width. "Unweighted" is the sensitivity of the sample as it stands.
"""

import random
import statistics
import sys
from collections import defaultdict
from datetime import date, timedelta
from typing import NamedTuple

from ocpipe.patients.snapshot import Snapshot, TumourName
from ocpipe.validation.comparison import compare
from ocpipe.validation.design import design_of
from ocpipe.validation.gold import GoldPatient, GoldTumour
from ocpipe.validation.scores import DATE_ERROR, score
from ocpipe.validation.worklist import random_sample

MEASURES = {
    "Sensitivity": ("recurrence", "sensitivity"),
    "Specificity": ("recurrence", "specificity"),
    "PPV": ("recurrence", "ppv"),
    "Agreement": ("recurrence", "agreement"),
    "Sensitivity of another flag": ("death", "sensitivity"),
    "Stage, of up to two tumours": ("stage", "agreement"),
    "Median date error": ("recurrence_date", DATE_ERROR),
}
UNWEIGHTED = "Unweighted"
COHORT = 2000


class Case(NamedTuple):
    sample: int
    prevalence: float
    sensitivity: float
    specificity: float


CASES = [Case(50, 0.2, 0.9, 0.95), Case(100, 0.05, 0.8, 0.98), Case(200, 0.2, 0.7, 0.9), Case(400, 0.1, 0.97, 0.995)]


def cohort(case: Case) -> tuple[dict[str, Snapshot], dict[str, GoldPatient]]:
    """Deaths and stages are read better in one stratum than in the other, and a patient's stages err together."""
    chance, machine, gold = random.Random(0), {}, {}
    for name in map(str, range(COHORT)):
        recurred = chance.random() < case.prevalence
        said = chance.random() < (case.sensitivity if recurred else 1 - case.specificity)
        died = chance.random() < (0.5 if recurred else 0.1)
        ours = {"recurrence": str(int(said)), "death": str(int(died and chance.random() < (0.95 if said else 0.7)))}
        right = {"recurrence": str(int(recurred)), "death": str(int(died))}
        if said and recurred:
            right["recurrence_date"] = "2020-01-01"
            ours["recurrence_date"] = str(date(2020, 1, 1) + timedelta(chance.expovariate(1 / 60)))
        stages = ["II" if chance.random() < (0.7 if recurred else 0.9) else "I"] * (1 + (chance.random() < 0.2))
        machine[name] = Snapshot(ours, [{"stage": stage} for stage in stages])
        gold[name] = GoldPatient(right, [GoldTumour(TumourName(), {"stage": "II"}) for _ in stages])
    return machine, gold


def estimates(machine, gold, judged, worklists):
    design = design_of(judged, len(machine), worklists, from_review=True, allow_biased=False)
    comparisons = [each for name in design.strata for each in compare(name, gold[name], machine[name], 30)]
    return {(each.column, name): value for each in score(comparisons, design) for name, value in each.measures.items()}


def coverage(case: Case, runs: int) -> dict[str, tuple[float, float]]:
    """For each measure, the share of its intervals that hold the truth, and their mean width."""
    machine, gold = cohort(case)
    truth = estimates(machine, gold, machine.keys(), [])
    results = defaultdict(list)
    for seed in range(runs):
        sample = random_sample(machine, case.sample, ["recurrence"], seed)
        weighted, plain = (estimates(machine, gold, sample.patients.keys(), known) for known in ([sample], []))
        wanted = [(label, key, weighted) for label, key in MEASURES.items()]
        for label, key, found in (*wanted, (UNWEIGHTED, MEASURES["Sensitivity"], plain)):
            if (each := found.get(key)) and each.low is not None:
                results[label].append((each.low <= truth[key].value <= each.high, each.high - each.low))
    return {label: tuple(map(statistics.fmean, zip(*found, strict=True))) for label, found in results.items()}


def main() -> None:
    runs = int(sys.argv[1]) if sys.argv[1:] else 300
    labels = [*MEASURES, UNWEIGHTED]
    print(f"| sample | prevalence, sensitivity, specificity | {' | '.join(labels)} |\n{'|---' * (len(labels) + 2)}|")
    for case in CASES:
        found = coverage(case, runs)
        cells = [f"{found[label][0]:.0%} ({found[label][1]:.{0 if 'date' in label else 2}f})" for label in labels]
        print(f"| {case.sample} | {', '.join(map(str, case[1:]))} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
