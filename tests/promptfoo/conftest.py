"""These fixtures are shared by the tests of promptfoo projects."""

import pytest

from claude_evals.promptfoo.providers.vendors import VENDORS
from tests.support.recorded import application


@pytest.fixture(autouse=True)
def without_keys(monkeypatch):
    for vendor in VENDORS.values():
        for name in f"{vendor.keys} {vendor.url_variables}".split():
            monkeypatch.delenv(name, raising=False)


@pytest.fixture
def app():
    with application() as server:
        yield server
