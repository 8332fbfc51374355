import os
import sqlite3
from contextlib import closing
from pathlib import PureWindowsPath

import pytest

from claude_evals.core import sqlite
from claude_evals.core.sqlite import Database


@pytest.mark.parametrize("name", ["plain", "why? #1 100%", "评测"])
def test_sqlite_accepts_the_uri_of_a_windows_network_path(tmp_path, name):
    """POSIX reads `//server/share` as `/server/share`, so the real SQLite can open that form here too."""
    if tmp_path.drive:
        pytest.skip("This needs a POSIX path.")
    shared = PureWindowsPath(f"/{tmp_path}/{name}.sqlite")
    assert sqlite._is_on_network_share(shared)
    with closing(sqlite3.connect(sqlite._as_uri(shared), uri=True)) as connection:
        connection.execute("CREATE TABLE notes (text)")
    assert (tmp_path / f"{name}.sqlite").is_file()


@pytest.mark.parametrize("path", [r"C:\cache\a.sqlite", r"\\?\C:\cache\a.sqlite"])
def test_a_local_drive_is_no_network_share(path):
    assert not sqlite._is_on_network_share(PureWindowsPath(path))


@pytest.mark.parametrize(("is_shared", "journal"), [(True, "delete"), (False, "wal")])
def test_a_file_on_a_network_share_needs_no_shared_memory(tmp_path, monkeypatch, is_shared, journal):
    monkeypatch.setattr(sqlite, "_is_on_network_share", lambda path: is_shared)
    with closing(sqlite.Database(tmp_path / "a.sqlite", [], version=1)) as database:
        assert database.query("PRAGMA journal_mode") == [(journal,)]


def test_a_file_that_another_run_has_just_created_is_not_taken_for_read_only(tmp_path, monkeypatch):
    path = tmp_path / "new.sqlite"
    access = os.access

    def created_meanwhile(*arguments):
        is_allowed = access(*arguments)
        path.touch()
        return is_allowed

    monkeypatch.setattr(os, "access", created_meanwhile)
    database = Database(path, ["CREATE TABLE notes (text)"], version=1)
    assert not database.read_only and database.query("SELECT * FROM notes") == []
    database.close()
