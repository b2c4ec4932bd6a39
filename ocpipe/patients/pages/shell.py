"""The frame of a page around its data, and the scripts and the style that all pages share."""

from collections.abc import Iterable
from importlib.resources import files

import orjson
from markupsafe import Markup

from ocpipe.patients.pages.columns import PATIENT_CELLS, TUMOUR_CELLS, described_columns
from ocpipe.patients.verdicts import verdict
from ocpipe.patients.verdicts.columns import CODES
from ocpipe.patients.verdicts.settling import DETAILS
from ocpipe.pipeline.formats.pages.page import render

_COMMON = ("elements.js", "values.js", "csv.js", "verdicts.js")
# Each kind of page has one script, which joins these in this order.
_SCRIPTS = {
    "patient": (*_COMMON, "evidence.js", "course.js", "reviewing.js", "cells.js", "patient.js"),
    "cohort": (
        *_COMMON,
        *("cohort_table.js", "cohort_search.js", "survival.js", "cohort_glance.js", "worklist.js", "cohort.js"),
    ),
}
_STYLES = ("page.css", "controls.css", "patient.css", "cohort.css")


def page(kind: str, title: str, data: object) -> bytes:
    """`kind` is "patient" or "cohort". No text in `data` can end the element that holds it."""
    embedded = Markup(orjson.dumps(data).replace(b"<", rb"\u003c").decode())
    return render(__package__, "shell.html", title=title, script=f"{kind}.js", data=embedded).encode()


def shared_files(sites: Iterable[str]) -> dict[str, str]:
    """The files' contents by name. `sites` are those of the cohort, which may come from a lexicon of the user's."""
    constants: dict[str, object] = {
        "COLUMNS": described_columns(sites),
        "PATIENT_COLUMNS": PATIENT_CELLS,
        "TUMOUR_COLUMNS": TUMOUR_CELLS,
        "CODE_COLUMNS": CODES,
        "DETAILS": DETAILS,
        "VERDICT_FILE": {
            "version": verdict.FORMAT_VERSION,
            "columns": verdict.FILE_COLUMNS,
            "tumour": verdict.TUMOUR,
            "reviewed": verdict.REVIEWED,
            "present": verdict.PRESENT,
            "none": verdict.NONE,
            "withdrawn": verdict.WITHDRAWN,
        },
    }
    scripts = {f"{kind}.js": _script(kind, constants) for kind in _SCRIPTS}
    return scripts | {"summary.css": "\n".join(render(__package__, name) for name in _STYLES)}


def _script(kind: str, constants: dict[str, object]) -> str:
    """The page's data is named for its kind."""
    body = orjson.dumps(str(render(__package__, f"{kind}_body.html"))).decode()
    return "\n".join(
        (
            '"use strict";',
            f'document.querySelector("main").innerHTML = {body};',
            f'const {kind} = JSON.parse(document.getElementById("data").textContent);',
            *(f"const {name} = {orjson.dumps(value).decode()};" for name, value in constants.items()),
            *(files(__package__).joinpath(name).read_text(encoding="utf-8") for name in _SCRIPTS[kind]),
        )
    )
