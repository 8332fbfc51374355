"""These tests cover `claude_evals.promptfoo.providers.hosted_models`."""

from tests.support.paths import CORPUS
from tests.support.projects import HAIKU, asserting, rows
from tests.support.stand_in import Answer


def test_one_list_of_tools_serves_both_protocols(server):
    server.reply = Answer(tools=[("find_order", {"number": 7})])
    settings = {"tools": ["file://tools.yaml"], "tool_choice": "required"}
    openai = {
        "id": "openai:gpt-4o",
        "config": settings | {"apiBaseUrl": f"{server.url}/v1", "apiKey": server.key},
    }
    files = {"tools.yaml": (CORPUS / "recorded" / "tools" / "tools.yaml").read_bytes()}
    tests = asserting({"type": "is-valid-openai-tools-call"})
    df = rows(files, providers=[{"id": HAIKU, "config": settings}, openai], tests=tests)
    assert df["passed"].tolist() == [True, True]
