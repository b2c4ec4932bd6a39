import pytest

from tests.chromium import CHROMIUM, Chromium


@pytest.fixture(scope="module")
def chromium(tmp_path_factory):
    if not CHROMIUM:
        pytest.skip("needs Chromium")
    started = Chromium(tmp_path_factory.mktemp("profile"))
    yield started
    started.close()


@pytest.fixture
def browser(chromium):
    yield chromium
    chromium.resize(1280, 900)
    assert chromium.errors == []
    assert all(url.startswith("file:") for url in chromium.requests)
