"""Does `ocpipe select` pick what the model gets wrong? It chooses among the dev passages, whose labels are known.

python -m benchmarks.selection
"""

from collections import Counter
from typing import get_args

from benchmarks.frames.frame_commands import SHARED
from ocpipe import ReadOptions
from ocpipe.review.gold import read_gold
from ocpipe.review.mistakes import list_mistakes
from ocpipe.review.pool import Sentence
from ocpipe.review.selection import Criterion, Selector
from ocpipe.review.trials import model_trials

COUNT = 100


def main() -> None:
    selector = Selector()
    gold = read_gold(SHARED / "frames" / "dev.jsonl", ReadOptions(), Counter())
    trials = model_trials(gold, selector.descriptor, Counter())
    errors = {Sentence(t.gold.note_id, None, None, None, t.gold.begin, t.gold.text): list_mistakes([t]) for t in trials}
    picks = {"at random (the mean of all)": list(errors)}
    for by in get_args(Criterion):
        picks[f"--by {by}"] = [chosen.sentence for chosen in selector.select(list(errors), COUNT, by, [])]
    print(f"| {COUNT} of {len(errors)} passages | with an error | errors in 1,000 words |\n|---|---|---|")
    for name, sentences in picks.items():
        counts = [len(errors[sentence]) for sentence in sentences]
        words = sum(len(sentence.text.split()) for sentence in sentences)
        print(f"| {name} | {sum(map(bool, counts)) / len(counts):.0%} | {1000 * sum(counts) / words:.0f} |")


if __name__ == "__main__":
    main()
