from pathlib import Path

import pytest

import claude_evals as ce
from tests.support.providers import (
    SMALL_LOCAL_MODEL,
    first_row,
)


@pytest.mark.slow
def test_the_local_model_follows_prefill_stop_and_its_limits():
    prompts = {
        "prefill": ce.Prompt(prefill="The capital of France is", stop="."),
        "cut off": "Tell me a long story.",
        "too long": "word " * 20_000,
    }
    model = ce.Model(SMALL_LOCAL_MODEL, temperature=0, max_tokens=6)
    results = ce.Experiment([{"input": "What is the capital of France?"}], prompts, model).run()
    df = results.df
    assert list(df["status"]) == ["ok", "truncated", "error"] and df["output"][0].strip() == "Paris"
    assert "reads at most" in df["error"][2] and results.spent == df["cost"][0] == 0


def test_any_gguf_file_is_a_local_model():
    from claude_evals.models.providers.gguf_file import gguf_path

    assert first_row(ce.Model(f"local:{gguf_path(SMALL_LOCAL_MODEL)}", max_tokens=2))["output_tokens"] == 2
    Path("notes.gguf").write_text("not a model")
    with pytest.raises(ce.EvalError, match="not a GGUF file"):
        first_row("local:notes.gguf")
