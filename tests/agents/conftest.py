"""The tests in this folder share these fixtures."""

import pytest

import claude_evals as ce
from tests.support.jobs import HAIKU


@pytest.fixture(params=[HAIKU, "claude-sonnet-5-6", "openai:small"])
def model(request, server):
    if request.param.startswith("claude"):
        return request.param
    server.chat_price = 1, 5
    return ce.Model(request.param, base_url=f"{server.url}/v1", api_key=server.key, price=ce.Price(1, 5))
