"""A strict loopback stand-in for the Anthropic, Voyage and OpenAI APIs, and for the cloud platforms.

It refuses what the real services are documented to refuse, from a table of its own, so that a wrong entry in the
package's catalogue fails a test. Its replies are scripted: they say nothing about Claude.

    with StandIn(reply="Billing") as server:
        anthropic.Anthropic(api_key=server.key, base_url=server.url)
        server.client("bedrock")  # or "anthropic", "mantle", "vertex", "foundry"
        server.reply = by_turn(Answer(tools=[("find_order", {"id": 7})]), "It has shipped.")

`python -m tests.support.stand_in --help`, run in tests/, serves it from a process of its own.
"""

from .limits import Limits
from .server import StandIn
from .wire import Answer, Failure, by_turn, tool_results, turn, user_text

__all__ = ["Answer", "Failure", "Limits", "StandIn", "by_turn", "tool_results", "turn", "user_text"]
