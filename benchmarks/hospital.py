"""Times the readers of hospitals' formats: `python -m benchmarks.hospital`.

Each cell is the CPU time to read and convert, without annotating. It includes the process that converts PDF and Word.
"""

import os
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import psutil

from ocpipe import read_notes
from tests import hospital

USUAL_PARAGRAPHS = 20  # with the table, about 400 words
PARAGRAPH = "The specimen is received in formalin and consists of fatty tissue with a firm mass, 2 cm from the margin."


def _html(paragraphs: list[str], tag: str) -> str:
    return "".join(f"<{tag}>{text}</{tag}>" for text in paragraphs) + hospital.html_table(hospital.ROWS)


def _hl7(paragraphs: list[str], number: int) -> str:
    results = [hospital.obx(f"0^{answer}", "CWE", f"0^{name}") for name, answer in hospital.ROWS]
    return hospital.oru(*map(hospital.obx, paragraphs), *results, accession=f"S{number}")


def _resources(paragraphs: list[str], number: int) -> list[dict]:
    results = [
        hospital.observation(f"{number}-{n}", name, valueString=row) for n, (name, row) in enumerate(hospital.ROWS)
    ]
    references = [{"reference": f"Observation/{result['id']}"} for result in results]
    form = {"contentType": "text/plain", "data": hospital.encoded("\n".join(paragraphs))}
    return [hospital.diagnostic_report(id=str(number), result=references, presentedForm=[form]), *results]


def _all_resources(paragraphs: list[str], count: int) -> list[dict]:
    return [resource for number in range(count) for resource in _resources(paragraphs, number)]


# Each gives the files that hold so many reports of these paragraphs.
FORMATS: dict[str, Callable[[list[str], int], list[str | bytes]]] = {
    "HL7 v2": lambda text, count: ["".join(_hl7(text, number) for number in range(count))],
    "FHIR, NDJSON": lambda text, count: [hospital.ndjson(*_all_resources(text, count))],
    "FHIR, Bundle": lambda text, count: [hospital.bundle(*_all_resources(text, count))],
    "CDA": lambda text, count: [hospital.cda(_html(text, "paragraph"), str(number)) for number in range(count)],
    "HTML": lambda text, count: [f"<html>{_html(text, 'p')}"] * count,
    "Word": lambda text, count: [hospital.word(*text, rows=hospital.ROWS)] * count,
    "PDF": lambda text, count: [hospital.pdf(*text, rows=hospital.ROWS)] * count,
}


def cpu_seconds() -> float:
    children = psutil.Process(os.getpid()).children()
    return time.process_time() + sum(sum(child.cpu_times()[:2]) for child in children)


def seconds_to_read(files: list[str | bytes], count: int) -> float:
    with tempfile.TemporaryDirectory() as folder:
        for number, content in enumerate(files):
            (Path(folder) / f"{number}.txt").write_bytes(content if isinstance(content, bytes) else content.encode())
        start = cpu_seconds()
        read = sum("Estrogen Receptor" in note.open().text for note in read_notes(folder))
        assert read == count
        return cpu_seconds() - start


def main() -> None:
    print("| format | the first report | 100 reports | 1,000 reports | 100 of ten times the length |")
    print("|---|---|---|---|---|")
    for name, make in FORMATS.items():
        sizes = ((1, 1), (100, 1), (1000, 1), (100, 10))
        seconds = [
            seconds_to_read(make([PARAGRAPH] * USUAL_PARAGRAPHS * length, count), count) for count, length in sizes
        ]
        print(f"| {name} | {' | '.join(f'{each:.2f} s' for each in seconds)} |", flush=True)


if __name__ == "__main__":
    main()
