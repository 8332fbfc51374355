"""Applications that the tests of tracked clients and of the gateway share."""

import os
import subprocess
import sys

import anthropic

import claude_evals as ce
from tests.support.jobs import HAIKU

ROUTES = ("tracked", "gateway")

PYTHON_PROGRAM = """
import json, os, sys, urllib.request

def ask(text):
    body = {"model": "claude-haiku-4-5", "max_tokens": 50, "metadata": {"user_id": str(os.getpid())},
            "messages": [{"role": "user", "content": text}]}
    headers = {"x-api-key": os.environ["ANTHROPIC_API_KEY"], "anthropic-version": "2023-06-01"}
    url = os.environ["ANTHROPIC_BASE_URL"] + "/v1/messages"
    with urllib.request.urlopen(urllib.request.Request(url, json.dumps(body).encode(), headers)) as response:
        return json.load(response)["content"][0]["text"]

print(ask(ask("Draft " + sys.argv[1]).removeprefix("Draft ")), end="")
"""

NODE_PROGRAM = """
async function ask(text) {
  const response = await fetch(process.env.ANTHROPIC_BASE_URL + "/v1/messages", {
    method: "POST",
    headers: { "x-api-key": process.env.ANTHROPIC_API_KEY, "anthropic-version": "2023-06-01" },
    body: JSON.stringify({ model: "claude-haiku-4-5", max_tokens: 50, stream: true,
      metadata: { user_id: String(process.pid) }, messages: [{ role: "user", content: text }] }),
  });
  if (!response.ok) return "Sorry.";
  const lines = (await response.text()).split("\\n").filter((line) => line.startsWith("data: "));
  return lines.map((line) => JSON.parse(line.slice(6)).delta?.text ?? "").join("");
}
ask("Draft " + process.argv[1]).then((draft) => ask(draft.slice(6))).then((text) => process.stdout.write(text));
"""

PROGRAMS = {"python": [sys.executable, "-S", "-c", PYTHON_PROGRAM], "node": ["node", "-e", NODE_PROGRAM]}


def asking(text, **more):
    """Return the arguments of a short call."""
    return {"model": HAIKU, "max_tokens": 50, "messages": [{"role": "user", "content": text}], **more}


def program(language):
    """Return an application in another process. It makes two calls, and knows only its environment."""

    def app(request):
        environment = {"PATH": os.environ["PATH"]} | request.gateway.env
        command = [*PROGRAMS[language], request.text]
        return subprocess.run(command, env=environment, capture_output=True, text=True, check=True).stdout

    return app


def through(route, server, work, **client_options):
    """Return an application that runs `work(client, request)`, with a client that reaches us by `route`."""
    original = server.client("anthropic", **client_options)
    tracked = ce.track(original)

    def app(request):
        if route == "tracked":
            return work(tracked, request)
        return work(original.with_options(base_url=request.gateway.url, api_key=request.gateway.key), request)

    return app


def ask(client, text, **more):
    """Return the text of one reply."""
    return client.messages.create(**asking(text, **more)).content[0].text


def apologising(caught):
    """Return work that makes one call, adds any error of the SDK to `caught`, and then apologises."""

    def work(client, request):
        try:
            return ask(client, request.text)
        except anthropic.APIError as error:
            caught.append(error)
            return "Sorry."

    return work
