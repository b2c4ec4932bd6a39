"""Helpers for tests of values. A case is a line: a text, "=>", and all its values of the kinds in question."""

from datetime import date

import pytest

from ocpipe.components.values.finder import DatedLayout, Finder
from ocpipe.components.values.wording import Wording
from ocpipe.pipeline.layout import Layout
from ocpipe.pipeline.view import View

WRITTEN = date(2021, 3, 4)
FINDER = Finder(Wording())


def find_values(layout, written):
    return FINDER.find([DatedLayout(layout, written)])[0]


def found(text, *kinds, written=WRITTEN, details=False):
    """The values as "value", "kind=value" where several kinds are asked for, or "value/detail"."""
    readings = {_found(text.replace("\n", ending), kinds, written, details) for ending in ("\n", "\r\n", " \n")}
    assert len(readings) == 1, "The reading depends on how lines end."
    return readings.pop()


def _found(text, kinds, written, details):
    values = [value for value in find_values(Layout(View(text).text), written) if value.kind.startswith(kinds)]
    named = len({*kinds}) > 1
    return "; ".join(
        f"{f'{v.kind}=' * named}{v.bound or ''}{v.value}" + (f"/{v.detail}" if details and v.detail else "")
        for v in values
    )


def cases(table):
    """⏎ is a line break, and ⇥ a tab."""
    rows = [line.strip().rpartition(" =>") for line in table.strip().splitlines()]
    plain = [(text.strip().replace("⏎", "\n").replace("⇥", "\t"), right.strip()) for text, _, right in rows]
    return pytest.mark.parametrize(("text", "right"), plain)
