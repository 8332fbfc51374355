"""Stored files of older formats are brought up to the current one. `tests/releases` opens them whole."""

import shutil
from contextlib import closing
from pathlib import Path

from claude_evals.core.migrations import upgrade_reply_cache
from claude_evals.core.run_file import VERSION, read_header
from claude_evals.core.sqlite import Database
from tests.support.paths import FORMATS


def test_the_header_of_a_format_1_run_reads_as_a_current_one():
    header = read_header(FORMATS / "run-1.jsonl")
    assert (header["version"], header["calls"], header["rows"]) == (VERSION, None, 4)


def test_a_read_only_cache_of_format_1_has_every_table_and_is_left_unchanged(monkeypatch):
    path = Path(shutil.copy(FORMATS / "replies-1.sqlite", "replies.sqlite"))
    before = path.read_bytes()
    monkeypatch.setattr("os.access", lambda *_: False)  # File modes do not stop an administrator.

    with closing(Database(path, schema=[], version=2)) as database:
        upgrade_reply_cache(database)
        assert database.query("SELECT * FROM lengths") == []
        assert database.query("SELECT key FROM replies")

    assert path.read_bytes() == before
