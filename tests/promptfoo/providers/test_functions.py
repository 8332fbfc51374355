"""These tests cover `claude_evals.promptfoo.providers.functions`."""

import pickle

import pytest

from claude_evals.scorers.base import code_fingerprint
from tests.support.projects import load


def test_a_python_provider_can_go_to_another_process():
    files = {
        "p.py": "def call_api(prompt, options, context): return {'output': prompt + context['vars']['text']}"
    }
    experiment = load(files, providers=["file://p.py"])
    model, request = experiment._planner.request(experiment._variants()[0], *experiment.cases.values(), 1)
    function, request = pickle.loads(pickle.dumps((model.name, request)))
    assert function(request).text == "HiHi"


@pytest.mark.parametrize(
    ("provider", "released"),
    [
        ("echo", "656dc53325e73814"),
        ("file://app.py", "fb7adeaeb548523c"),
        ("http://127.0.0.1:9/ask", "6e413825ed86c94e"),
    ],
)
def test_a_function_provider_keeps_its_released_fingerprint(provider, released):
    """A grader's fingerprint covers this source text, so an edit would make history report a change."""
    experiment = load({"app.py": "def call_api(*arguments): pass"}, providers=[provider])
    [model] = experiment.models.values()
    assert code_fingerprint(model.name) == released
