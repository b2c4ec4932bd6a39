"""Model-written texts in the wordings of real reports, each with a check of the whole pipeline's record."""

import json
from pathlib import Path

import pytest

import ocpipe

PROBES = [json.loads(line) for line in Path(__file__).with_name("probes.jsonl").read_text("utf-8").splitlines()]


@pytest.fixture(scope="module")
def records():
    texts = [probe["text"] for probe in PROBES]
    return dict(zip(texts, ocpipe.load("frames.yaml").records(texts), strict=True))


@pytest.mark.parametrize("probe", PROBES, ids=[probe["kind"] for probe in PROBES])
def test_the_probe_is_read_rightly(probe, records):
    assert eval(probe["check"], {"r": records[probe["text"]]}), probe
