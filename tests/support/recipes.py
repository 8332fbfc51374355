"""The code that the manual shows in its prose, so that tests run what readers see."""

import json
import re

import claude_evals as ce
from tests.support.paths import ROOT


def code_blocks(chapter, heading, language="python"):
    """Return the fenced blocks in `language` that stand in a chapter from `heading` on."""
    cells = json.loads((ROOT / "nbs" / f"{chapter}.ipynb").read_bytes())["cells"]
    prose = "\n".join("".join(cell["source"]) for cell in cells if cell["cell_type"] == "markdown")
    _, section = re.split(rf"^#+ {re.escape(heading)}$", prose, flags=re.M)
    return re.findall(rf"```{language}\n(.*?)```", section, re.S)


def run_code(code, **names):
    """Run `code` with `ce` and `names` defined, and return what it defines."""
    namespace = {"ce": ce, **names}
    exec(code, namespace)
    return namespace


def recipe(heading, **names):
    """Run the first code block under `heading` in the chapter on applications, and return what it defines."""
    return run_code(code_blocks("applications", heading)[0], **names)
