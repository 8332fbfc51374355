"""Small promptfoo projects, written into the test's own folder."""

import json
from pathlib import Path

import pytest

import claude_evals as ce

HAIKU = "anthropic:messages:claude-haiku-4-5"


def write(folder=".", files=None, **config):
    """A project that echoes `{{text}}`, unless `config` says otherwise. Returns its folder."""
    folder = Path(folder).absolute()
    config = {"prompts": ["{{text}}"], "providers": ["echo"], "tests": [{"vars": {"text": "Hi"}}]} | config
    for name, content in {
        "promptfooconfig.yaml": json.dumps(config, ensure_ascii=False),
        **(files or {}),
    }.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def load(files=None, **config):
    return ce.promptfoo.load_config(write(files=files, **config))


def problem(files=None, **config):
    """Why the project does not load."""
    with pytest.raises(ce.EvalError) as caught:
        load(files, **config)
    return str(caught.value)


def rows(files=None, **config):
    return load(files, **config).run(progress=False).df


def asserting(*assertions, text="Hi", **test):
    """The `tests` of a project with one test."""
    return [{"vars": {"text": text}, "assert": list(assertions), **test}]


def noise(generator, pieces, most=8):
    return "".join(generator.choices(pieces, k=generator.randint(1, most)))


def script(code, **settings):
    return {"type": "javascript", "value": code, **settings}


TEMPLATE_PIECES = [
    "{{",
    "}}",
    "{%",
    "%}",
    "{#",
    "#}",
    "text",
    "env.HOME",
    "7*6",
    " ",
    "\n",
    "'",
    '"',
    "\\",
    "退款",
    "😀",
    ",",
    "|",
    "a",
]
STANDALONE_JAVASCRIPT = {
    "ask.mjs": "export function ask({ vars }) { return `Say ${vars.text}` }",
    "api.js": "module.exports = class { async callApi(prompt) { return { output: prompt + '!' } } }",
    "check.mjs": "// It need not require('anything').\nexport default (output) => output === 'Say Hi!'",
}
PROCESS_REPORTER = """
import json, os, sys
def call_api(prompt, options, context):
    print("A hook may print, and read:", sys.stdin.read())
    os.chdir(os.getcwd()); os.environ["LEFT"] = "behind"
    if prompt == "crash":
        os._exit(7)
    return {"output": json.dumps([os.getpid(), os.getcwd(), os.environ["SHOP"], os.environ.get("LATER")])}
"""
