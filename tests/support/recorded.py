"""The servers that the projects in promptfoo_corpus/recorded call, and their cells in a form to compare."""

import json
import re
import threading
import zlib
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

from tests.support.paths import CORPUS
from tests.support.stand_in import Answer, StandIn

PROJECTS = sorted((CORPUS / "recorded").iterdir())


class Application(BaseHTTPRequestHandler):
    """/mirror describes the request, /status/N has that status, /redirect?to= leads on, and /text is no JSON."""

    def answer(self):
        url, body = urlsplit(self.path), self.rfile.read(int(self.headers["content-length"] or 0)).decode()
        query = dict(parse_qsl(url.query))
        seen = {"method": self.command, "path": url.path, "query": query, "body": body}
        seen |= {"form": dict(parse_qsl(body)), "type": self.headers["content-type"]}
        seen |= {"team": self.headers["x-team"], "authorization": self.headers["authorization"]}
        self.server.requests.append(seen)
        status = int(url.path[-3:]) if url.path.startswith("/status/") else 307 if "to" in query else 200
        reply = json.dumps({"status": status} if url.path.startswith("/status/") else seen)
        reply = b"Plain words" if url.path == "/text" else reply.encode()
        self.send_response(status)
        for name, value in {
            "content-length": len(reply),
            "location": query.get("to", ""),
            "retry-after": 0,
        }.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(reply)

    do_GET = do_POST = do_PUT = answer

    def log_message(self, *arguments):
        pass


@contextmanager
def application():
    with ThreadingHTTPServer(("127.0.0.1", 0), Application) as server:
        server.requests, server.url = [], f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


def scripted(body):
    """Says the prompt back, with a checksum for each file, and makes the calls that follow the word "call"."""
    content = body["messages"][-1]["content"]
    blocks = [{"text": content}] if isinstance(content, str) else content
    if blocks[0].get("text") == "settings":
        # OpenAI's two names for the limit mean the same.
        sent = {name.replace("_completion", ""): body[name] for name in body.keys() - {"messages", "stream"}}
        return "sent " + re.sub(r"\.0\b", "", json.dumps(sent, sort_keys=True))
    parts = [
        block.get("text") or str(zlib.crc32(json.dumps(block, sort_keys=True).encode())) for block in blocks
    ]
    text, _, calls = " ".join(parts).removeprefix("say ").partition("call ")
    return Answer(text.strip(), tools=json.loads(calls or "[]"))


@contextmanager
def servers():
    """The variables that lead to them."""
    with StandIn(reply=scripted) as stand_in, application() as app:
        yield {
            **{f"{vendor}_API_KEY": stand_in.key for vendor in ("ANTHROPIC", "OPENAI", "GROQ", "OPENROUTER")},
            "ANTHROPIC_BASE_URL": stand_in.url,
            "OPENAI_BASE_URL": f"{stand_in.url}/v1",
            "APP_URL": app.url,
            "APP_HOST": app.url.removeprefix("http://"),
        }


def cells(path):
    """The cells of a results.json, by test, provider and prompt."""
    run, found = json.loads(Path(path).read_text("utf-8"))["results"], {}
    for record in run["results"]:
        column, output = run["prompts"][record["promptIdx"]], (record.get("response") or {}).get("output")
        text = (
            output
            if isinstance(output, str)
            else json.dumps(output, ensure_ascii=False, separators=(",", ":"))
        )
        name = f"{record['testCase']['description']} | {column['provider']} | {column['label']}"
        assert name not in found, name
        found[name] = (
            {"error": True}
            if record["failureReason"] == 2
            else {
                "output": re.sub(r"(call|toolu)_\w+", r"\1", text),  # ids count the server's requests
                "pass": record["success"],
                "score": round(record["score"], 5),
                **record["namedScores"],
            }
        )
    return dict(sorted(found.items()))
