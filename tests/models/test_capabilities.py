import pytest

import claude_evals as ce
from claude_evals.models.capabilities import capabilities_of
from tests.support.jobs import HAIKU, echo_job
from tests.support.providers import first_row
from tests.support.stand_in.models import MODELS


@pytest.mark.parametrize("name", [name for name in MODELS if capabilities_of(name)])
def test_the_built_in_prompts_work_on_every_model(server, name):
    db = ce.VectorDB(lambda texts: [[len(text), 1] for text in texts])
    db.load_data([{"text": "A fee", "label": "Fees"}])
    prompts = [
        ce.prompts.simple_classify(["Fees"]),
        ce.prompts.rag_classify(["Fees"], db, k=1),
        ce.prompts.rag_classify(["Fees"], db, k=1, style="xml"),
        ce.prompts.rag_chain_of_thought_classify(["Fees"], db, k=1),
    ]
    endings = {"<category>": "Fees</category>", "<scratchpad>": "Hm.</scratchpad><category>Fees</category>"}
    server.reply = lambda body: endings.get(body["messages"][-1]["content"], "<category>Fees</category>")
    job = ce.Experiment(
        [{"text": "Why?"}], prompts, name, ce.scorers.equals("Fees"), ce.extract_tag("category")
    )
    df = job.run().df
    assert list(df["passed"]) == [True] * 4 and df["cost"].sum() == pytest.approx(server.spent)


@pytest.mark.parametrize(
    ("name", "settings", "message"),
    [
        ("claude-sonnet-5-6", {"temperature": 0}, "Vary effort instead"),
        (HAIKU, {"temperature": 1.5}, "from 0 to 1"),
        (HAIKU, {"effort": "low"}, "takes no effort"),
        (HAIKU, {"temperature": 0, "extra_body": {"top_p": 0.5}}, "not both"),
        (HAIKU, {"temperature": 0, "thinking": 2000}, "while thinking"),
        (HAIKU, {"thinking": True}, "needs a thinking budget"),
        (HAIKU, {"thinking": 10}, "at least 1,024"),
        (HAIKU, {"max_tokens": 10**6}, "at most 64,000"),
        (HAIKU, {"temperature": [0, 1]}, "use grid"),
        (HAIKU, {"base_url": "localhost:80"}, "http://"),
        (HAIKU, {"price": (1, 5)}, r"Price\("),
        ("claude-opus-5-6", {"thinking": False}, "always thinks"),
        ("claude-opus-5", {"thinking": 2000}, "no thinking budget"),
        ("claude-opus-5", {"thinking": False, "effort": "max"}, "'high' or lower"),
        ("openai:any", {"thinking": True}, "Use effort"),
        ("local", {"effort": "low"}, "takes no effort"),
        ("local:absent.gguf", {}, "no file"),
        (str.upper, {"temperature": 0}, "would never see"),
    ],
)
def test_a_setting_is_never_dropped(server, name, settings, message):
    with pytest.raises(ce.EvalError, match=message):
        first_row(ce.Model(name, **settings))
    assert not server.requests


def test_prefill_on_a_model_that_rejects_it_is_caught_first(server):
    with pytest.raises(ce.EvalError, match="takes no prefill"):
        first_row("claude-sonnet-4-6", prompts=ce.Prompt(prefill="{"))
    assert not server.requests


def test_an_unknown_model_has_no_price_and_three_rejections_stop_a_variant(server):
    server.models["claude-new-9"] = MODELS["claude-opus-5-5"]
    job = echo_job(20, [ce.Model("claude-new-9", temperature=0), ce.Model("claude-new-9")])
    with pytest.raises(ce.EvalError, match=r"price of claude-new-9 is unknown.*Price\("):
        job.run(budget=1)
    assert job.estimate().worst is None and "unknown" in repr(job.estimate()) and not server.requests
    with pytest.warns(UserWarning, match="temperature"):
        results = job.run()
    assert server.statuses == {400: 3, 200: 20}
    assert results.spent is None and results.df["cost"].isna().all()
    assert list(results.summary()["skipped"]) == [17, 0]


def test_the_catalogue_agrees_with_the_stand_in():
    from claude_evals.models.capabilities import capabilities_of

    for name, model in MODELS.items():
        ours = capabilities_of(name)
        expected = model.refuses_scratchpads, model.forced_tools, model.fast
        assert (ours.refuses_scratchpads, ours.forced_tools, bool(ours.fast_factor)) == expected
