"""The code of the manual's chapter on frameworks, so that tests run what readers see."""

import json
import re

import claude_evals as ce
from tests.support.paths import ROOT


def recipe(heading, **names):
    """Run the first code block under `heading`, with `ce` and `names` defined, and return what it defines."""
    cells = json.loads((ROOT / "nbs" / "frameworks.ipynb").read_bytes())["cells"]
    text = "\n".join("".join(cell["source"]) for cell in cells)
    code = re.search(rf"^## {re.escape(heading)}$.*?```python\n(.*?)```", text, re.M | re.S)[1]
    namespace = {"ce": ce, **names}
    exec(code, namespace)
    return namespace
