from pathlib import Path

import pytest

import claude_evals as ce
from claude_evals.models.capabilities import capabilities_of
from claude_evals.models.providers.chat_format import read_completion
from tests.support.jobs import HAIKU, echo_job
from tests.support.stand_in import Answer, Failure, user_text
from tests.support.stand_in.models import MODELS

SMALL = "local:HuggingFaceTB/SmolLM2-135M-Instruct"


def first_row(model=HAIKU, **options):
    return echo_job(1, model, **options).run().df.iloc[0]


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


def test_effort_is_an_axis(server):
    df = echo_job(1, ce.grid("claude-opus-5-5", effort=["low", "max"])).run().df
    assert list(df["variant"]) == ["effort=low", "effort=max"] and df["passed"].all()
    assert {body["output_config"]["effort"] for body in server.bodies} == {"low", "max"}


def test_text_blocks_are_joined_and_thinking_is_kept_apart(server):
    server.reply = Answer(["Bill", "ing"], thinking="Hm.")
    row = first_row(ce.Model(HAIKU, thinking=1024), prompts=ce.Prompt(system="Be brief."))
    assert (row["output"], row["thinking"], server.bodies[0]["system"]) == ("Billing", "Hm.", "Be brief.")


def test_a_refusal_is_scored_and_counted(server):
    server.reply = Answer("", stop_reason="refusal")
    assert list(first_row()[["status", "passed"]]) == ["refused", False]


def test_cache_writes_are_priced_and_a_replay_spends_nothing(server):
    usage = {"input_tokens": 100, "cache_creation_input_tokens": 2000, "output_tokens": 50}
    server.reply = Answer("Hi", usage=usage)
    first, again = echo_job(1).run(), echo_job(1).run()
    assert first.spent == first.df["cost"][0] == again.df["cost"][0] == pytest.approx(0.00285)
    assert again.spent == 0 and again.df["input_tokens"][0] == 2100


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


def test_a_key_comes_from_dotenv_and_a_missing_one_has_a_cure(server, monkeypatch):
    monkeypatch.delenv("ANTHROPIC_API_KEY")
    with pytest.raises(ce.EvalError, match=r"set ANTHROPIC_API_KEY.*\.env"):
        first_row()
    for encoding in ("utf-8-sig", "utf-16"):  # as Notepad and PowerShell write it
        Path(".env").write_text(f"ANTHROPIC_API_KEY={server.key}\r\n", encoding=encoding)
        assert echo_job(1).run(cache=False).df["passed"][0]


def test_a_long_shared_prefix_is_written_once_and_then_read(server):
    server.latency = 0.02
    prompt = "A line of the handbook.\n" * 900 + "{{input}}"
    job = echo_job(20, ce.grid(HAIKU, temperature=[0, 1]), prompts=prompt)
    results = job.run()
    written = server.usage["cache_creation_input_tokens"]
    assert written > 4096 and server.usage["cache_read_input_tokens"] == 39 * written
    assert {user_text(body) for body in server.bodies} == set(results.df["request"])
    assert results.spent == pytest.approx(server.spent) and job.estimate().calls == 0


def test_openai_never_gets_the_real_key_at_another_address(server, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", server.key)
    with pytest.raises(ce.EvalError, match="key was refused"):
        first_row(ce.Model("openai:any", base_url=f"{server.url}/v1"))
    model = ce.Model("openai:any", base_url=f"{server.url}/v1", api_key=server.key, temperature=0.3)
    row = first_row(model, prompts=ce.Prompt(system="Be brief.", stop="END"))
    assert row["passed"] and row["cost"] != row["cost"]
    assert (server.bodies[-1]["temperature"], server.bodies[-1]["stop"]) == (0.3, ["END"])


def test_a_function_that_raises_a_failure_is_one_error_row():
    def model(request):
        raise Failure(500) if request.case["id"] == "c0" else SystemExit(3)

    assert list(echo_job(2, model).run().df["status"]) == ["error", "error"]


@pytest.mark.parametrize(("name", "path"), [(HAIKU, ""), ("openai:small", "/v1")])
def test_both_clients_pass_against_llama_cpp(llama_server, name, path):
    models = ce.grid(name, temperature=[0, 0.8], max_tokens=12, base_url=llama_server + path, api_key="dummy")
    cases = [{"input": "What is the capital of France? Answer with its name."}]
    df = ce.Experiment(cases, ce.Prompt(system="Be brief."), models, ce.scorers.contains("Paris")).run().df
    assert set(df["status"]) <= {"ok", "truncated"} and df["passed"][0]
    assert (df["input_tokens"] > 10).all() and df["output_tokens"].between(1, 12).all()


def test_the_local_model_follows_prefill_stop_and_its_limits():
    prompts = {
        "prefill": ce.Prompt(prefill="The capital of France is", stop="."),
        "cut off": "Tell me a long story.",
        "too long": "word " * 20_000,
    }
    model = ce.Model(SMALL, temperature=0, max_tokens=6)
    results = ce.Experiment([{"input": "What is the capital of France?"}], prompts, model).run()
    df = results.df
    assert list(df["status"]) == ["ok", "truncated", "error"] and df["output"][0].strip() == "Paris"
    assert "reads at most" in df["error"][2] and results.spent == df["cost"][0] == 0


def test_any_gguf_file_is_a_local_model():
    from claude_evals.models.providers.gguf_file import gguf_path

    assert first_row(ce.Model(f"local:{gguf_path(SMALL)}", max_tokens=2))["output_tokens"] == 2
    Path("notes.gguf").write_text("not a model")
    with pytest.raises(ce.EvalError, match="not a GGUF file"):
        first_row("local:notes.gguf")


@pytest.mark.parametrize("usage", [{"total_tokens": 9}, {"prompt_tokens": None, "completion_tokens": None}])
def test_a_reply_is_kept_though_its_usage_is_incomplete(usage):
    reply = read_completion({"choices": [{"message": {"content": "Hi"}}], "usage": usage})
    assert (reply.text, reply.usage) == ("Hi", None)


def test_the_sdks_add_no_other_credential_from_the_environment(server, monkeypatch):
    for name in ("ANTHROPIC_AUTH_TOKEN", "OPENAI_API_KEY", "OPENAI_ADMIN_KEY"):
        monkeypatch.setenv(name, "another-dummy")
    other = ce.Model("openai:any", base_url=f"{server.url}/v1", api_key=server.key)
    assert echo_job(1, [HAIKU, other]).run().df["passed"].sum() == 2
    assert not any("another-dummy" in value for call in server.requests for value in call.headers.values())
