"""These tests cover `claude_evals.promptfoo.config.variables`."""

import csv
import io
import json
import random
from pathlib import Path

import pytest

import claude_evals as ce
from tests.support.projects import TEMPLATE_PIECES, noise, problem, rows, write


def test_variables_in_a_circle_end():
    assert rows(tests=[{"vars": {"text": "a {{other}}", "other": "b {{text}}"}}])["output"][0].startswith(
        "a b "
    )


@pytest.mark.parametrize("suffix", ["csv", "jsonl"])
def test_data_reaches_the_model_unchanged(suffix):
    generator = random.Random(1)
    texts = [f"{n}{noise(generator, TEMPLATE_PIECES)}" for n in range(40)]
    sheet = io.StringIO()
    csv.writer(sheet).writerows([["text", "n"], *([text, "1"] for text in texts)])
    files = {
        "t.csv": sheet.getvalue(),
        "t.jsonl": "\n".join(json.dumps({"vars": {"text": text}}) for text in texts),
        "p.py": "def ask(c): return '<' + c['vars']['text'] + '>'\n"
        "def chat(c): return [{'role': 'user', 'content': ask(c)}]",
    }
    prompts = [
        "<{{text}}>",
        "<{{ text | safe }}>",
        "{{outer}}",
        "p.py:ask",
        "p.py:chat",
        '[{"content": "<{{text}}>"}]',
    ]
    default = {
        "vars": {"outer": "<{{text}}>"},
        "assert": [{"type": "python", "value": "context['vars']['text'] == '{{text}}'"}],
    }
    df = rows(files, prompts=prompts, tests=f"t.{suffix}", defaultTest=default)
    found = [
        json.loads(output)[0]["content"] if output.startswith("[") else output for output in df["output"]
    ]
    assert found == [f"<{text}>" for text in texts for _ in prompts]
    assert df["passed"].all()


SECRET = "sk-not-a-real-key-0123456789"


def test_data_cannot_fetch_secrets(monkeypatch):
    monkeypatch.setenv("SHOP_KEY", SECRET)
    Path("outside.txt").write_text(SECRET)
    texts = ["{{env.SHOP_KEY}}", f"file://{Path('outside.txt').absolute()}", "file:// links do not open"]
    files = {
        "t.jsonl": "\n".join(json.dumps({"vars": {"text": text}}) for text in [*texts, "file://a.txt"]),
        "a.txt": "A",
    }
    experiment = ce.promptfoo.load_config(write("project", files, tests="t.jsonl"))
    assert experiment.run().df["output"].tolist() == [*texts, "A"]
    for name in (".env", "../outside.txt", "a.py"):
        assert "in test data" in problem({"t.csv": f"text\nfile://{name}\n"}, tests="t.csv")
    with pytest.raises(ce.EvalError, match="looks like a key"):
        rows(prompts=["{{env.SHOP_KEY}}"])
