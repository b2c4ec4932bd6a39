"""The package runs the main job away from the checkout."""

import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent


def run(*command, cwd=None):
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def wheel_from_sdist(folder):
    shutil.copytree(ROOT, folder / "source", symlinks=True, ignore=shutil.ignore_patterns(".*", "*.egg-info", "build"))
    run(sys.executable, "-m", "build", "--no-isolation", "--outdir", folder, folder / "source")
    return next(folder.glob("*.whl"))


def git_url(_folder):
    if not (ROOT / ".git").exists():
        pytest.skip("needs a git checkout")
    return f"git+{ROOT.as_uri()}"


@pytest.mark.parametrize("source", [wheel_from_sdist, git_url])
def test_the_installed_package_runs_the_main_job(source, tmp_path, monkeypatch):
    monkeypatch.delenv("PYTHONPATH", raising=False)
    venv.create(tmp_path / "env")
    python = tmp_path / "env/bin/python"
    site = next(tmp_path.glob("env/lib/*/site-packages"))
    # Borrows the dependencies. The editable ocpipe is not on that path, but behind a .pth file, which is not followed.
    (site / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    options = ["--no-deps", "--no-build-isolation", "--ignore-installed", "--no-compile"]
    run(python, "-m", "pip", "install", *options, source(tmp_path), cwd=tmp_path)

    assert {path.name.partition("-")[0] for path in site.iterdir()} == {"ocpipe", "borrowed.pth"}
    for folder in ("typesystem", "pipeline", "components", "descriptors", "ocpipe"):
        for path in run("git", "ls-files", folder, cwd=ROOT).splitlines():
            assert (site / "ocpipe" / path.removeprefix("ocpipe/")).exists()
    ocpipe = tmp_path / "env/bin/ocpipe"
    run(ocpipe, "process", "--descriptor", "frames.yaml", ROOT / "corpora/sample", cwd=tmp_path)
    assert "CANCER_DIAGNOSIS" in "".join(path.read_text() for path in tmp_path.glob("ocpipe-output/xmi/**/*.xmi"))
    assert str(site) in (tmp_path / "ocpipe-output/run.json").read_text()
