"""The cookbook's real run of Claude: its download, and its known figures."""

import hashlib
import json
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path

import pytest

import claude_evals as ce
from tests.support.paths import ROOT

PROMPTS = ["simple", "rag", "rag+cot"]
SIMPLE, RAG, COT = COLD = [f"{prompt} | Haiku: T-0.0" for prompt in PROMPTS]
NBS = ROOT / "nbs"


@pytest.fixture(scope="module")
def run(shared_data):
    return ce.promptfoo.read_results(ce.datasets.cookbook(shared_data / "cookbook") / "results.csv", PROMPTS)


def test_the_counts_costs_tokens_and_intervals(run):
    table = run.summary()
    assert table["passed"].tolist() == [48, 48, 47, 49, 48, 64, 63, 64, 64, 61, 65, 65, 64, 64, 65]
    cold = table.loc[COLD]
    assert cold["cost"].tolist() == pytest.approx([0.013551, 0.018286, 0.039105], abs=1e-6)
    assert cold["input_tokens"].tolist() == [49_959, 68_874, 73_634]
    assert cold["output_tokens"].tolist() == [849, 854, 16_557]
    assert cold[["low", "high"]].round(3).to_numpy().tolist() == [
        [0.589, 0.801],
        [0.858, 0.977],
        [0.878, 0.985],
    ]


@pytest.mark.parametrize(
    ("a", "b", "lost", "won", "p_value"), [(SIMPLE, RAG, 1, 17, 0.000145), (RAG, COT, 1, 2, 1)]
)
def test_the_comparisons(run, a, b, lost, won, p_value):
    found = run.compare(a, b)
    assert found.changed["difference"].tolist() == [-1] * lost + [1] * won
    assert round(found.p_value, 6) == p_value


def test_rag_is_recommended_and_temperature_does_not_matter(run):
    advice = run.recommend()
    assert advice.variant == RAG and f'at 47% of the cost of "{COT}"' in advice.reason
    assert advice.decision == "lean" and 'The prompt "rag" is clearly better than "simple"' in advice.reason
    assert 'We cannot tell the prompt "rag" from "rag+cot"' in advice.reason
    assert "Temperature made no difference" in advice.reason
    assert run.temperature_effect()["matters"].tolist() == [False] * 3


def test_totals_are_not_shared_out_among_categories(run):
    assert run.summary("label")["cost"].isna().all()
    assert run.summary("prompt")["cost"].sum() == pytest.approx(run.summary()["cost"].sum())


def test_the_notebook_holds_no_ticket(run):
    stored = json.dumps(json.loads((NBS / "cookbook_results.ipynb").read_bytes()), ensure_ascii=False)
    assert not [text for text in run.df["text"].unique() if text[:25] in stored]


@pytest.fixture
def upstream(tmp_path, monkeypatch):
    """A folder that a local server offers in place of the cookbook's repository."""
    (folder := tmp_path / "upstream").mkdir()
    for name in ce.datasets._HASHES:
        (folder / name).write_text(name)
        monkeypatch.setitem(ce.datasets._HASHES, name, hashlib.sha256(name.encode()).hexdigest())
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        monkeypatch.setattr(ce.datasets, "_COOKBOOK", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.delenv("CLAUDE_EVALS_COOKBOOK", raising=False)
        yield folder
        server.shutdown()


def test_files_are_downloaded_once_and_a_damaged_one_again(upstream):
    home = ce.datasets.cookbook()
    (upstream / "train.tsv").unlink()
    (home / "test.tsv").write_text("damaged")
    assert (ce.datasets.cookbook() / "test.tsv").read_text() == "test.tsv"


def test_a_file_with_another_hash_is_not_kept(upstream, tmp_path):
    (upstream / "results.csv").write_text("changed")
    with pytest.raises(ce.EvalError, match="SHA-256"):
        ce.datasets.cookbook()
    assert not list((tmp_path / "cache").rglob("results.csv"))


def test_a_failed_download_names_the_other_way(upstream, monkeypatch):
    (upstream / "test.tsv").rename("kept")
    with pytest.raises(ce.EvalError, match=r"404.*pass a folder"):
        ce.datasets.cookbook()
    monkeypatch.setenv("CLAUDE_EVALS_COOKBOOK", str(upstream))
    with pytest.raises(ce.EvalError, match=r"lacks test\.tsv"):
        ce.datasets.cookbook()
    Path("kept").rename(upstream / "test.tsv")
    assert ce.datasets.cookbook() == upstream
