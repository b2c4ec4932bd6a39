"""Builds a lexicon from a generated UMLS, then opens and uses it: python -m benchmarks.lexicon_scale [NAMES]

The names are made of invented words with a Zipf distribution, and have UMLS's mix of lengths, commas and hyphens.
"""

import itertools
import random
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.measuring import OCPIPE, in_child, measure

NAMES_PER_CONCEPT = 3
VOCABULARY = 600_000
LENGTHS = (1, 2, 2, 2, 3, 3, 3, 4, 4, 5, 6, 8, 11)
JOINTS = (" ",) * 14 + ("-", ", ", " of ")
SYLLABLES = [consonant + vowel for consonant in "bcdfghklmnprstvz" for vowel in "aeiou"]


def write_umls(folder: Path, count: int) -> list[str]:
    """Writes MRCONSO.RRF and MRSTY.RRF, and returns a sample of the names."""
    rng = random.Random(0)
    words = ["".join(rng.choices(SYLLABLES, k=rng.randint(3, 5))) for _ in range(VOCABULARY)]
    weights = list(itertools.accumulate(1 / (rank + 20) for rank in range(VOCABULARY)))
    sample = []
    with (folder / "MRCONSO.RRF").open("w") as names, (folder / "MRSTY.RRF").open("w") as types:
        for number in range(count):
            first, *others = rng.choices(words, cum_weights=weights, k=rng.choice(LENGTHS))
            name = first.title() + "".join(rng.choice(JOINTS) + word for word in others)
            cui, position = f"C{number // NAMES_PER_CONCEPT:07}", number % NAMES_PER_CONCEPT
            status = "S" if position else "P"
            names.write(f"{cui}|ENG|{status}|L{number}|PF|S{number}|Y|A{number}||||MTH|PT|{number}|{name}|0|N||\n")
            if not position:
                types.write(f"{cui}|{rng.choice(('T047', 'T191', 'T121', 'T023'))}|A1|Type|AT{number}||\n")
            if number % 1000 == 0:
                sample.append(name)
    return sample


def use(lexicon: Path, names: list[str]) -> None:
    """Runs in a process of its own, as a worker would."""
    from ocpipe.components.cui_mapper.build import open_lexicons
    from ocpipe.components.cui_mapper.matcher import find_matches

    before, start = _private_megabytes(), time.process_time()
    lexicons = open_lexicons([str(lexicon)])
    print(f"open: {time.process_time() - start:.3f} CPU-s")
    found = find_matches(names, lexicons)
    whole = sum(
        [match[:2] for match in matches] == [(0, len(name))] for name, matches in zip(names, found, strict=True)
    )
    print(f"found whole: {whole} of {len(names)} sampled names")
    print(f"memory not shared with other workers: {_private_megabytes() - before:.0f} MB", flush=True)


def _private_megabytes() -> float:
    status = Path("/proc/self/status").read_text().splitlines()
    return next(int(line.split()[1]) for line in status if line.startswith("RssAnon")) / 1000


def main(count: int) -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        lexicon = folder / "umls.lexicon"
        sample = in_child(write_umls, folder, count)
        cost = measure([*OCPIPE, "lexicon", "build", folder, "--output", lexicon], folder)
        print(f"build: {cost.cpu_seconds:.1f} CPU-s, {cost.megabytes:.0f} MB at the peak")
        print(f"file: {lexicon.stat().st_size / 1e6:.0f} MB", flush=True)
        in_child(use, lexicon, sample)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 3_000_000)
