"""Functions that share a name and a version keep their own cached replies."""

import subprocess
import sys
import threading
from dataclasses import dataclass
from functools import partial, wraps
from pathlib import Path

import numpy as np
import pytest

import claude_evals as ce
from claude_evals.models.providers.function_identity import function_identity
from tests.support.jobs import echo_job
from tests.support.paths import ROOT


def say(word, request):
    return word


@dataclass
class Bot:
    word: str

    def __call__(self, request):
        return self.word

    def answer(self, request):
        return self.word


def decorated(word):
    @wraps(say)
    def wrapper(request):
        return word

    return wrapper


def in_module(word, name, source):
    namespace = {"__name__": name, "word": word}
    exec(source, namespace)
    return namespace["app"]


def over(value, read):
    return lambda request: read(value)


MAKERS = {
    "closure": lambda word: lambda request: word,
    "default": lambda word: lambda request, word=word: word,
    "dict": lambda word: over({"prompt": [word]}, lambda value: value["prompt"][0]),
    "set": lambda word: over({word}, min),
    "path": lambda word: over(Path(word), str),
    "array": lambda word: over(
        np.array(["x"] * 1000 + [word] + ["x"] * 1000), lambda value: str(value[1000])
    ),
    "with a lock": lambda word: over((threading.Lock(), Bot(word)), lambda value: value[1].word),
    "partial": lambda word: partial(say, word),
    "instance": Bot,
    "method": lambda word: Bot(word).answer,
    "decorated": decorated,
    "other code": lambda word: in_module(None, "notebook", f"app = lambda request: {word!r}"),
    "loop variable": lambda word: in_module(word, "notebook", "app = lambda request: word"),
    "other module": lambda word: in_module(word, word, "def app(request): return word"),
}


@pytest.mark.parametrize("kind", MAKERS)
def test_each_function_has_its_own_replies_and_finds_them_again(kind):
    runs = [echo_job(1, ce.Model(MAKERS[kind](word), version="1")).run().df for word in ("a", "b", "a")]
    assert [(df["output"][0], df["cached"][0]) for df in runs] == [("a", False), ("b", False), ("a", True)]


def test_a_list_that_is_only_appended_to_is_no_setting():
    calls = []

    def make():
        return lambda request: calls.append(request)

    before = function_identity(make())
    calls.append("one")
    assert function_identity(make()) == before


@pytest.mark.slow
def test_a_closure_over_a_client_is_the_same_in_another_process():
    code = """
import anthropic, claude_evals as ce
from claude_evals.models.providers.function_identity import function_identity
def make(client, words):
    words["self"] = words
    return lambda request: (client, words)
client = ce.track(anthropic.Anthropic(api_key="dummy", base_url="http://127.0.0.1:1"))
print(function_identity(make(client, {"tags": {"a", "b", "c"}})))
"""
    first, second = (subprocess.check_output([sys.executable, "-c", code], cwd=ROOT) for _ in range(2))
    assert first == second
