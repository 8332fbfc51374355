import gc
import os
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.secrets import forget_secrets
from tests.support.stand_in import StandIn

TESTS = Path(__file__).parent


def pytest_collection_finish():
    """The imported modules stay to the end, so the garbage collector need not go through them again and again."""
    gc.freeze()


@pytest.fixture(autouse=True)
def isolated(monkeypatch, tmp_path):
    """No test sees the developer's keys, endpoints, .env file or cache."""
    forget_secrets()
    for name in list(os.environ):
        if name.startswith(("ANTHROPIC_", "VOYAGE_", "OPENAI_", "AWS_", "GOOGLE_")):
            monkeypatch.delenv(name)
    monkeypatch.setenv("CLAUDE_EVALS_CACHE", str(tmp_path / "cache"))
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def server(isolated, monkeypatch):
    """A stand-in for the Anthropic, Voyage and OpenAI APIs. A Claude model given by name alone reaches it."""
    with StandIn() as stand_in:
        monkeypatch.setenv("ANTHROPIC_BASE_URL", stand_in.url)
        monkeypatch.setenv("ANTHROPIC_API_KEY", stand_in.key)
        yield stand_in


@pytest.fixture
def hasty(monkeypatch):
    """Retries without their pauses."""
    monkeypatch.setattr("claude_evals.models.retry_policy.FIRST_PAUSE", 0.001)


@pytest.fixture(scope="session")
def shared_data():
    """Outside data with known values, which is not ours to distribute."""
    folder = TESTS.resolve().parents[1] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("../shared/data is absent")
    return folder


@pytest.fixture(scope="session")
def llama_server(tmp_path_factory):
    """The URL of llama.cpp's own server, running SmolLM2-135M-Instruct. It takes any key and model name."""
    log = tmp_path_factory.mktemp("llama") / "log.txt"
    command = [sys.executable, TESTS / "support" / "llama_server.py"]
    with (
        log.open("wb") as errors,
        subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=errors) as process,
    ):
        try:
            url = process.stdout.readline().decode().strip()
            assert url.startswith("http://127.0.0.1:"), log.read_text(encoding="utf-8", errors="replace")
            yield url
        finally:
            process.kill()


@pytest.fixture
def refusing_url():
    """An address of our own at which nothing listens."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{held.getsockname()[1]}"
