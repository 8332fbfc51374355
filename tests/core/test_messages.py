"""Typed messages give each block its class, and give back exactly the dicts that they were made from."""

import json
import random

import pytest

from claude_evals.core import messages
from claude_evals.core.messages import Message, read_block

BLOCKS = [
    ({"text": "Hi", "type": "text", "citations": None}, messages.TextBlock),
    ({"type": "thinking", "thinking": "Hm", "signature": "abc"}, messages.ThinkingBlock),
    ({"type": "redacted_thinking", "data": "abc"}, messages.ThinkingBlock),
    ({"type": "tool_use", "id": "1", "name": "find", "input": {"b": 1, "a": 2}}, messages.ToolUseBlock),
    ({"type": "server_tool_use", "id": "2", "name": "web_search", "input": {}}, messages.ToolUseBlock),
    ({"type": "mcp_tool_use", "id": "3", "name": "drop", "server_name": "db"}, messages.ToolUseBlock),
    ({"type": "tool_result", "tool_use_id": "1", "content": "Found"}, messages.ToolResultBlock),
    ({"type": "web_search_tool_result", "tool_use_id": "2", "content": []}, messages.ToolResultBlock),
    ({"type": "image", "source": {"type": "url", "url": "https://example.com/a.png"}}, messages.ImageBlock),
    ({"type": "document", "source": {"type": "text", "data": "Terms"}}, messages.DocumentBlock),
    ({"type": "hologram", "depth": [3]}, messages.UnknownBlock),
]


@pytest.mark.parametrize(("block", "expected"), BLOCKS)
def test_each_block_gets_its_class(block, expected):
    assert type(read_block(block)) is expected


def test_a_message_that_is_rebuilt_from_its_blocks_has_the_same_bytes():
    generator = random.Random(0)
    for _ in range(100):
        content = [block for block, _ in generator.choices(BLOCKS, k=generator.randrange(6))]
        raw = {"content": content, "role": "assistant", "id": "msg_1"}
        message = Message(raw)
        assert json.dumps(message.with_blocks(message.blocks).to_dict()) == json.dumps(raw)


def test_the_text_of_a_message_leaves_out_thinking_and_tools():
    assert Message({"role": "assistant", "content": [block for block, _ in BLOCKS]}).text == "Hi"
