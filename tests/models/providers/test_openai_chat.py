import pytest

import claude_evals as ce
from tests.support.providers import (
    first_row,
)


def test_openai_never_gets_the_real_key_at_another_address(server, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", server.key)
    with pytest.raises(ce.EvalError, match="key was refused"):
        first_row(ce.Model("openai:any", base_url=f"{server.url}/v1"))
    model = ce.Model("openai:any", base_url=f"{server.url}/v1", api_key=server.key, temperature=0.3)
    row = first_row(model, prompts=ce.Prompt(system="Be brief.", stop="END"))
    assert row["passed"] and row["cost"] != row["cost"]
    assert (server.bodies[-1]["temperature"], server.bodies[-1]["stop"]) == (0.3, ["END"])
