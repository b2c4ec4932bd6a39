"""Real Dask and Spark clusters on loopback."""

import datetime
import json
import os
import shutil
import signal
import sys

import pytest

import ocpipe

FORMATS = ["--to=xmi", "--to=jsonl", "--to=csv", "--batch-size=3"]


@pytest.fixture
def dask_cluster():
    distributed = pytest.importorskip("distributed")
    options = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    # A LocalCluster gives up on a worker that is slow to restart, and a run would then wait for one for ever.
    with (
        pytest.importorskip("dask").config.set({"distributed.deploy.lost-worker-timeout": "10m"}),
        distributed.LocalCluster(**options, scheduler_kwargs={"allowed_failures": 0}) as cluster,
    ):
        yield cluster


def test_dask_equals_a_local_run_although_a_worker_is_killed(workplace, dask_cluster):
    workplace.write_many(60)
    workplace.run(*FORMATS, output="local")
    on_dask = ["--engine=dask", f"--scheduler={dask_cluster.scheduler_address}", "--set=faulty.pause=0.1"]
    process = workplace.start(*FORMATS, *on_dask)
    workplace.wait_for_files(3, process)
    os.kill(dask_cluster.workers[0].pid, signal.SIGKILL)
    printed = process.communicate()[0]
    assert process.returncode == 0, printed
    assert workplace.output() == workplace.output("local")


def test_a_note_that_kills_dask_workers_fails_alone(workplace, dask_cluster, capfd):
    workplace.write_many(6)
    workplace.write(n001="CRASH zq-marker")
    printed = workplace.run(*FORMATS, "--engine=dask", f"--scheduler={dask_cluster.scheduler_address}", status=1)
    assert workplace.counts() == {"written": 5, "failed": 1}
    assert "zq-marker" not in printed + "".join(capfd.readouterr())


def test_spark_equals_a_local_run_and_a_crashing_note_fails_alone(workplace, monkeypatch):
    sql = pytest.importorskip("pyspark.sql")
    if not shutil.which("java"):
        pytest.skip("needs Java")
    from ocpipe.pipeline.engines.spark import annotate_dataframe

    monkeypatch.setattr(sys, "path", [*sys.path])  # the plug-in's folder is added to it
    monkeypatch.setenv("PYSPARK_PYTHON", sys.executable)
    monkeypatch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
    rows = [(n, f"🙂 DIAGNOSIS:\r\nNo carcinoma in {n} nodes.", "007", datetime.date(2021, 3, n)) for n in range(1, 9)]
    builder = sql.SparkSession.builder.master("local[2]").config("spark.ui.enabled", "false")
    with builder.config("spark.driver.host", "127.0.0.1").getOrCreate() as spark:
        notes = spark.createDataFrame(rows, "NOTE_ID int, text string, patient_id string, date date")
        results = annotate_dataframe(notes, "concepts.yaml").collect()
        risky = spark.createDataFrame([(1, "CRASH"), (2, "A mass")], "note_id int, text string").coalesce(1)
        crashed, sound = annotate_dataframe(risky, workplace.folder / "faulty.yaml").collect()
        with pytest.raises(ocpipe.OcpipeError, match="no column text"):
            annotate_dataframe(notes.drop("text"), "concepts.yaml")
    documents = [ocpipe.Document(text, str(n), patient_id=patient, date=str(day)) for n, text, patient, day in rows]
    expected = [ocpipe.to_record(document) for document in ocpipe.load("concepts.yaml").pipe(documents)]
    assert [json.loads(result.record) for result in results] == expected
    assert expected[0]["mentions"][0]["negated"]
    assert (crashed.record, "ended its worker" in crashed.error, sound.error) == (None, True, None)
