from collections import Counter
from pathlib import Path

from ocpipe.pipeline.run.report import Report


def test_a_database_url_loses_its_secrets():
    inputs = ["postgresql://me:hunter@2@db/omop", "postgresql://db/omop?password=hunter2"]
    written = Report(Path("frames.yaml"), inputs, {"ocpipe": "0"}, Counter()).to_json()
    assert b"hunter" not in written
    assert written.count(b'"postgresql://db/omop"') == 2
