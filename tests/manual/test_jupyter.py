"""The package in a real Jupyter kernel, a terminal and a log."""

import inspect
import io
import os
import re
import textwrap

import pytest
from jupyter_client import KernelManager

import claude_evals as ce
from claude_evals.display import progress

START = """
import time, warnings
import claude_evals as ce

cases = [{"text": "Where is my card?", "label": "a"}, {"text": "I paid $20 but you took $45", "label": None}]
"""


class Kernel:
    def __init__(self, manager, client):
        self.manager, self.client = manager, client

    def run(self, code, interrupt_at=None):
        """A cell's outputs, as (kind, content). It is interrupted once its progress matches `interrupt_at`."""
        outputs, pending = [], [interrupt_at] if interrupt_at else []

        def collect(message):
            kind, content = message["msg_type"], message["content"]
            if kind not in ("status", "execute_input"):
                outputs.append((kind, content))
            if pending and re.search(pending[0], content.get("data", {}).get("text/plain", "")):
                pending.clear()
                self.manager.interrupt_kernel()

        self.client.execute_interactive(code, output_hook=collect, timeout=120, stop_on_error=False)
        return outputs

    def value(self, code):
        [(_, result)] = self.run(code)
        return result["data"]["text/plain"]


@pytest.fixture(scope="module")
def kernel(tmp_path_factory):
    home = tmp_path_factory.mktemp("kernel")
    hidden = ("ANTHROPIC_", "VOYAGE_", "OPENAI_", "AWS_", "GOOGLE_", "TQDM_", "COV_CORE_", "COVERAGE_")
    environment = {name: value for name, value in os.environ.items() if not name.startswith(hidden)}
    manager = KernelManager(**({"transport": "ipc", "ip": f"{home}/k"} if os.name == "posix" else {}))
    manager.start_kernel(
        cwd=home, env=environment | {"CLAUDE_EVALS_CACHE": str(home), "IPYTHONDIR": str(home)}
    )
    client = manager.client()
    try:
        client.start_channels()
        client.wait_for_ready(timeout=120)
        started = Kernel(manager, client)
        assert not started.run(START)
        yield started
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)


@pytest.mark.slow
def test_a_mistake_shows_its_message_and_the_users_line(kernel):
    mistake = "ce.Experiment(cases, '{{text}}', lambda request: 'a', ce.scorers.equals('{{label}}')).run()"
    [(kind, error)] = kernel.run(f"ready = True\n{mistake}")
    place, message = "\n".join(error["traceback"]).splitlines()
    assert kind == "error" and re.fullmatch(rf"Cell In\[\d+\], line 2: {re.escape(mistake)}", place)
    assert 'case 2 ("I paid $20 but you took $45")' in message


def test_a_mistake_in_the_users_function_shows_that_line_too(kernel):
    code = "def prompt(case):\n    return case['label'].upper()\nce.Experiment(cases, prompt, str).run()"
    [(_, error)] = kernel.run(code)
    call, cause, message = error["traceback"]
    assert (
        "line 3" in call and cause.endswith("line 2: return case['label'].upper()") and "case 2 (" in message
    )


@pytest.mark.slow
def test_progress_is_one_display_and_an_interrupt_loses_nothing_that_was_paid_for(kernel, server):
    kernel.run(f"""
import os
os.environ.update(ANTHROPIC_BASE_URL={server.url!r}, ANTHROPIC_API_KEY={server.key!r})
many = [{{"input": f"Question {{n}}"}} for n in range(300)]
experiment = ce.Experiment(many, None, ce.Model("claude-haiku-4-5", max_tokens=20))
""")
    server.latency = 0.1
    outputs = kernel.run(
        "results = experiment.run(concurrency=2)\nprint('went on')", interrupt_at=r"\$[\d.]+ spent"
    )
    kinds = [kind for kind, _ in outputs]
    shown = [content["data"]["text/plain"] for kind, content in outputs if kind.endswith("display_data")]
    assert kinds.count("display_data") == 1 and shown[-1] == ""
    assert any(re.match(r"\d+ of 300 rows, \$[\d.]+ spent, 0 cached, 0 errors", text) for text in shown)
    said = "".join(
        content.get("text", "") + "\n".join(content.get("traceback", [])) for _, content in outputs
    )
    assert "interrupted" in said and "claude_evals:0" not in said and len(said.splitlines()) <= 4
    kept = int(kernel.value("int(experiment.results.df['raw'].notna().sum())"))
    assert 0 < kept < 300
    server.latency = 0
    assert int(kernel.value("int(experiment.run(progress=False).df['cached'].sum())")) == kept


def test_a_warning_names_the_users_line(kernel):
    [(_, warning)] = kernel.run("from claude_evals.core.errors import warn\nwarn('Careful.')")
    assert re.fullmatch(r"Cell In\[\d+\]:2: UserWarning: Careful.\n", warning["text"])


def test_pairwise_counts_its_calls(monkeypatch):
    lines, close = [], progress.Progress.close
    monkeypatch.setattr(
        progress.Progress, "close", lambda self: lines.append((self._shown, self.line())) or close(self)
    )
    monkeypatch.delenv("TQDM_DISABLE", raising=False)
    run = ce.Experiment(
        [{"input": "Hi"}], {"a": "{{input}}", "b": "{{input}}!"}, lambda request: request.text
    ).run()
    with pytest.raises(ce.EvalError, match="No pair was judged"):
        run.pairwise("a", "b", judge=lambda request: "Nonsense")
    shown, line = lines[-1]
    assert shown and re.fullmatch(r"2 of 2 calls, .*0 cached, 2 errors", line)


def test_an_hour_takes_few_lines_of_a_log(monkeypatch, capsys):
    now = 0
    monkeypatch.setattr(progress, "time", type("Clock", (), {"monotonic": lambda: now}))
    log = progress._choose_display()
    for now in range(3600):
        log.draw(now, 3600, f"{now} rows", f"Waiting {now} s." if 700 < now < 900 else "")
    written = capsys.readouterr().err
    assert (
        10 < len(written.splitlines()) < 20
        and "Waiting 701 s." in written
        and not set("\r\x1b") & set(written)
    )


def test_a_terminal_gets_one_line_that_is_wiped(monkeypatch):
    terminal = type("Terminal", (io.StringIO,), {"isatty": lambda self: True})()
    monkeypatch.setattr("sys.stderr", terminal)
    place = progress._choose_display()
    for done in (1, 2):
        place.draw(done, 3, f"{done} of 3 rows", "")
    place.close()
    *_, last, wiped, _ = terminal.getvalue().split("\r")
    assert "2 of 3 rows" in last and not wiped.strip() and "\n" not in terminal.getvalue()


@pytest.mark.parametrize("name", ["ce", "ce.Experiment"])
def test_help_shows_an_example_that_works(name, capsys):
    example = "".join(re.findall(r"(?m)^    .*\n", inspect.getdoc(eval(name)) + "\n"))
    exec(textwrap.dedent(example), {})
    assert "1/2" in capsys.readouterr().out
