"""CPU time to write the front page of a large cohort, and to open and search it in Chromium.

Run from the repository's root: python -m benchmarks.patient_pages
"""

import tempfile
import time
from contextlib import closing
from pathlib import Path

from ocpipe.patients.pages.cohort import listing
from ocpipe.patients.writers.html_writer import INDEX_FILE, HtmlWriter
from ocpipe.pipeline.crosswalk import Crosswalk
from tests.patients.pages.made_up import random_patient
from tests.patients.pages.user import User

SIZES = (5_000, 50_000)
ACTIONS = {
    "search a result": "change({ search: 'breast HER2 positive' })",
    "search a word": "change({ search: 'tamoxifen' })",
    "filter by date": "change({ search: '', filters: [['first_date', 'is at least', '2015']] })",
    "sort all by id": "change({ filters: [], sort: '-patient_id' })",
    "make the CSV": "cohortLines(chosen).join('').length",
}


def measure(size: int, folder: Path) -> None:
    listings = [listing(random_patient(f"id{number:06}"), str(number)) for number in range(size)]
    start = time.process_time()
    HtmlWriter(Crosswalk()).finish(listings, folder)
    seconds, front = time.process_time() - start, folder / "summary" / INDEX_FILE
    print(
        f"{size:,} patients: the front page is written in {seconds:.1f} s, and has {front.stat().st_size / 1e6:.0f} MB"
    )
    with closing(User(folder)) as browser:
        browser.open(front)
        print(f"  open: {1000 * browser.cpu_time():.0f} ms")
        for name, script in ACTIONS.items():
            before = browser.cpu_time()
            browser.run(f"{script}; document.body.offsetHeight")
            print(f"  {name}: {1000 * (browser.cpu_time() - before):.0f} ms")


if __name__ == "__main__":
    for patients in SIZES:
        with tempfile.TemporaryDirectory() as scratch:
            measure(patients, Path(scratch))
