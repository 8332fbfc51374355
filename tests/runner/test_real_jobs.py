"""Suites unlike the bundled samples: other column names, Chinese text, and no language model."""

import subprocess
import sys
from pathlib import Path

import pytest
from matplotlib.text import Text

import claude_evals as ce
from claude_evals.retrieval import encoders
from claude_evals.runner.provenance import identity
from claude_evals.views.plots.style import offscreen
from tests.support.made_up import classified, make_run

EXAMPLES = [
    {"问题": "退款" * size, "类别": name} for size, name in [(1, "短"), (2, "短"), (20, "长"), (21, "长")]
]
CASES = [{"问题": "物流" * size, "类别": "短" if size < 10 else "长"} for size in (1, 2, 3, 20, 21, 22)]


def by_length(texts):
    return [[len(text), 10] for text in texts]


def neighbours_only(examples):
    baselines = ce.baselines(ce.VectorDB(by_length).load_data(examples))
    scorer = ce.scorers.equals("{{类别}}")
    return ce.Experiment(CASES, scorers=scorer, baselines=baselines).run(progress=False)


def test_usual_column_names_need_no_options():
    db = ce.VectorDB(by_length).load_data(EXAMPLES)
    rag = ce.prompts.rag_classify(["短", "长"], db, k=1)
    assert rag.render({"question": "物流"}).messages[1]["content"] == "<category>短</category>"
    assert ce.prompts.simple_classify(["短", "长"]).render(CASES[0]).text == "<text>物流</text>"
    with pytest.raises(ce.EvalError, match="Name it with label="):
        ce.baselines([{"text": "Late", "answer": "Sorry.", "category": "delivery"}], k=[])


def test_a_run_of_baselines_alone_is_gated_and_diagnosed_without_the_guesses():
    before, after = neighbours_only(EXAMPLES), neighbours_only(EXAMPLES[:2])
    gate = ce.gate(after, before, max_category_drop=0.2)
    failed = [(found.rule, found.variant) for found in gate.findings if found.status == "fail"]
    assert failed == [("max_category_drop", "nearest neighbour")]
    assert len(after.diagnose().always_failed) == 3
    assert after.compare(before).difference == -0.5


def test_an_english_embedder_warns_of_chinese_examples(monkeypatch):
    monkeypatch.setattr(encoders, "local", lambda texts, kind, model: by_length(texts))
    with pytest.warns(UserWarning, match="4 of the 4 examples hold Chinese"):
        ce.VectorDB("local").load_data(EXAMPLES)


def test_embeddings_go_to_the_server_that_dotenv_names(server, monkeypatch):
    for name in ("OPENAI_BASE_URL", "OPENAI_API_KEY"):
        monkeypatch.delenv(name, raising=False)
    Path(".env").write_text(f"OPENAI_BASE_URL={server.url}/v1\nOPENAI_API_KEY={server.key}\n")
    sdk = pytest.importorskip("openai")
    client = sdk.OpenAI

    def only_to_the_stand_in(**options):
        assert options["base_url"] == f"{server.url}/v1"
        return client(**options)

    monkeypatch.setattr(sdk, "OpenAI", only_to_the_stand_in)
    assert len(ce.VectorDB("openai:small").load_data(EXAMPLES)) == 4


def test_a_leak_with_another_label_is_told_apart():
    cases = [{"text": "Someone stole my cards!", "label": "stolen"}, {"text": "Hello", "label": "chat"}]
    examples = [{"text": "Someone stole my card!", "label": "lost"}, {"text": "hello", "label": "Chat"}]
    assert "but for 1 whose example has another label" in " ".join(
        repr(ce.check_data(cases, examples)).split()
    )


def test_a_comparison_shows_the_text_of_each_case_and_no_latency_of_nothing():
    parts = {"a": {"latency": 1e-5}, "b": {"latency": 2e-5}}
    shown = repr(make_run({"a": [True, True], "b": [True, False]}, parts=parts).compare("a", "b"))
    assert "Case 1" in shown and "latency" not in shown


def test_of_equally_weak_classes_the_largest_comes_first():
    shown = repr(classified([("a", "b"), ("z", "b"), ("z", "b")]).confusion(labels=["a", "b", "unused", "z"]))
    assert [line.split()[0] for line in shown.split("\n\n")[1].splitlines()] == ["label", "z", "a", "b"]


def test_a_judge_is_not_asked_in_the_order_of_a_sorted_file():
    asked = []

    def judge(request):
        asked.append(request.case["n"])
        return "Hmm."

    run = make_run({"a": [True] * 20, "b": [False] * 20}, cases=[{"input": "Hi", "n": n} for n in range(20)])
    with pytest.raises(ce.EvalError, match="No pair was judged"):
        run.pairwise("a", "b", judge=judge, concurrency=1)
    assert max(list(dict.fromkeys(asked))[:5]) >= 10


def test_a_kernel_without_widgets_gets_no_warning_about_them():
    script = """
import sys, types
import claude_evals.core.errors
sys.modules["ipykernel.zmqshell"] = types.ModuleType("zmqshell")
sys.modules.update(IPython=types.SimpleNamespace(get_ipython=object), ipywidgets=None)
import tqdm.auto
"""
    for code, warned in ((script, False), (script.replace("import claude_evals.core.errors", ""), True)):
        done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
        assert ("IProgress" in done.stderr) == warned


def test_the_gate_and_the_history_say_which_cases_fell_and_that_the_examples_changed():
    before, after = neighbours_only(EXAMPLES), neighbours_only([EXAMPLES[0], EXAMPLES[1] | {"类别": "长"}])
    gate = ce.gate(after, before)
    assert "物流物流" in repr(gate) and "物流物流" in gate.markdown()
    for run in (before, after):
        run.save(f"runs/{run is after:d}.jsonl")
    trend = ce.history("runs").df
    assert trend[["variant", "changed"]].to_numpy().tolist() == [
        ["nearest neighbour", c] for c in ("", "model")
    ]
    assert len(ce.history("runs", variant="random").df) == 2


def test_the_number_of_examples_is_part_of_a_prompt():
    db = ce.VectorDB(by_length).load_data(EXAMPLES)
    one, again, two = (identity(ce.prompts.rag_classify(["短", "长"], db, k=k)) for k in (1, 1, 2))
    assert one == again != two


def test_a_logs_category_fills_a_suites_label_and_its_answer_does_not():
    suite = [{"text": "Late", "label": "delivery"}]
    assert ce.add_cases(suite, [{"问题": "退款", "类别": "refund"}])["label"].tolist() == [
        "delivery",
        "refund",
    ]
    assert "answer" in ce.add_cases(suite, [{"text": "Hi", "answer": "Hello"}])


def test_a_run_file_with_an_unknown_status_is_damaged():
    path = make_run({"a": [True, None]}).save("run.jsonl")
    path.write_text(path.read_text().replace('"status": "error"', '"status": "Error"'))
    with pytest.raises(ce.EvalError, match="damaged: line 5"):
        ce.load_results(path)


def test_a_difference_by_many_groups_keeps_the_movers_and_its_title():
    cases = [{"text": "Hi", "label": f"balance_not_updated_after_transfer_{n}"} for n in range(77)]
    a, b = "nearest neighbour", "25 nearest neighbours"
    run = make_run({a: [True] * 77, b: [True] * 76 + [False]}, cases=cases)
    ax = run.plot.difference(a, b, by="label", ax=offscreen())
    ax.figure.draw_without_rendering()
    names = [text.get_text() for text in ax.get_yticklabels()]
    assert len(names) == 31 and names[-1].endswith("76 (1)")
    assert all(
        text.get_window_extent().x1 <= ax.figure.bbox.x1 for text in ax.findobj(Text) if text.get_text()
    )
