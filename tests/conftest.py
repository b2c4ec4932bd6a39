import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.runs import Workplace

ROOT = Path(__file__).parent.parent
UIMA_JAR = Path("/usr/share/java/uimaj-core.jar")
NO_SHARED_DATA = "needs the public data in ../shared"


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="Fail a test that skips for want of a program.")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.skipped and item.config.getoption("--no-skips") and NO_SHARED_DATA not in str(report.longrepr):
        report.outcome, report.longrepr = "failed", f"Skipped under --no-skips: {report.longrepr}"
    return report


@pytest.fixture(scope="session")
def shared():
    """The public corpora and interoperability files, which are not part of the repository."""
    folder = ROOT.parent / "shared"
    if not (folder / "corpora").is_dir():
        pytest.skip(NO_SHARED_DATA)
    return folder


@pytest.fixture(scope="session")
def ocpipe_command():
    """Runs the real command line in a process of its own."""

    def run(*arguments, **options):
        command = [sys.executable, "-m", "ocpipe", *map(str, arguments)]
        return subprocess.run(command, capture_output=True, text=True, check=False, **options)

    return run


@pytest.fixture(scope="session")
def uima(tmp_path_factory):
    """Loads XMI with Apache UIMA: takes XmiCheck's arguments, and gives the finished process."""
    if not (shutil.which("javac") and UIMA_JAR.exists()):
        pytest.skip("needs Java and Apache UIMA (Debian: default-jdk-headless, libuima-core-java)")
    classes = tmp_path_factory.mktemp("uima")
    subprocess.run(["javac", "-cp", UIMA_JAR, "-d", classes, ROOT / "tests" / "XmiCheck.java"], check=True)

    def check(*arguments):
        command = ["java", "-XX:TieredStopAtLevel=1", "-cp", f"{UIMA_JAR}:{classes}", "XmiCheck", *map(str, arguments)]
        return subprocess.run(command, capture_output=True, encoding="utf-8", check=False)

    return check


@pytest.fixture
def workplace(tmp_path):
    return Workplace(tmp_path)
