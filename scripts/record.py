"""Record the local model's replies to a notebook, so that it runs in seconds on any machine.

    python scripts/record.py nbs/guide.ipynb

This runs the notebook and writes the replies that it asked for to data/replies/guide.jsonl, which
`ce.datasets.recorded_replies("guide")` loads. Replies that are already there are reused, and those that the
notebook no longer needs are dropped. Delete the file first to record everything anew.
"""

import argparse
import json
import os
import tempfile
from pathlib import Path
from unittest.mock import patch

import nbformat
from IPython.core.interactiveshell import InteractiveShell

from claude_evals.client.cache import Store
from claude_evals.datasets import recorded_replies

REPLIES = Path(__file__).resolve().parents[1] / "data" / "replies"


def run_cells(notebook: Path) -> None:
    shell = InteractiveShell.instance()
    os.chdir(notebook.parent)
    for cell in nbformat.read(notebook, as_version=4).cells:
        if cell.cell_type == "code":
            shell.run_cell(cell.source).raise_error()


def keys(lines: list[str]) -> list[str]:
    return [json.loads(line)[0] for line in lines]


def is_reply(line: str) -> bool:
    """Tell a reply from the cache's note of the calls that an application made."""
    _key, stored = json.loads(line)
    return "path" not in stored.get("extras", {})


def record(notebook: Path) -> None:
    target = REPLIES / f"{notebook.stem}.jsonl"
    earlier = keys(target.read_text("utf-8").splitlines()[1:]) if target.exists() else []
    asked: set[str] = set()
    look_up = Store.get

    def watched(store: Store, key: str) -> object:
        asked.add(key)
        return look_up(store, key)

    with tempfile.TemporaryDirectory() as folder, patch.object(Store, "get", watched):
        os.environ.update(CLAUDE_EVALS_CACHE=folder, MPLBACKEND="agg")
        try:
            run_cells(notebook)
        except BaseException:
            asked.update(earlier)  # the cells that did not run may still need them
            raise
        finally:
            recorded_replies(notebook.stem).export(everything := Path(folder) / "all.jsonl")
            header, *lines = everything.read_text("utf-8").splitlines(keepends=True)
            lines = list(filter(is_reply, lines))
            if kept := [line for key, line in zip(keys(lines), lines, strict=True) if key in asked]:
                REPLIES.mkdir(exist_ok=True)
                target.write_text("".join([header, *kept]), "utf-8", newline="\n")
            print(f"{len(kept):,} replies recorded in {target.name}.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("notebook", type=Path)
    for name in [name for name in os.environ if name.startswith(("ANTHROPIC_", "VOYAGE_", "OPENAI_"))]:
        del os.environ[name]
    record(parser.parse_args().notebook.resolve())
