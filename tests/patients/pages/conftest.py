import pytest

from tests.chromium import CHROMIUM
from tests.patients.pages.user import User


@pytest.fixture(scope="module")
def chromium(tmp_path_factory):
    if not CHROMIUM:
        pytest.skip("needs Chromium")
    started = User(tmp_path_factory.mktemp("chromium"))
    yield started
    started.close()


@pytest.fixture
def user(chromium):
    yield chromium
    errors, requests = chromium.errors, chromium.requests
    chromium.run("localStorage.clear()")
    chromium.resize(1280, 900)
    chromium.as_on_paper(False)
    assert errors == []
    assert all(url.startswith(("file:", "blob:")) for url in requests)
