"""These tests run only under `make test-frameworks`, which isolates them. Any other run leaves them out."""

import os
import socket
import struct

import pytest

from tests.support.stand_in import rules

if not os.environ.get("FRAMEWORK_TESTS_ARE_ISOLATED"):
    collect_ignore_glob = ["test_*.py"]

SET_INTERFACE_FLAGS = 0x8914
UP_AND_RUNNING = 0x41


@pytest.fixture(scope="session", autouse=True)
def loopback_only():
    """A new namespace has one device, which is down."""
    assert [name for _, name in socket.if_nameindex()] == ["lo"], "Run these with make test-frameworks."
    import fcntl  # Windows lacks it, and every test run loads this file.

    with socket.socket() as control:
        fcntl.ioctl(control, SET_INTERFACE_FLAGS, struct.pack("16sH22x", b"lo", UP_AND_RUNNING))


@pytest.fixture(autouse=True)
def accept_betas(monkeypatch):
    """The Agent SDK uses beta features that the stand-in does not know. The rest is checked as usual."""

    def check_request(body, model, api_version):
        known = {name: value for name, value in body.items() if name != "context_management"}
        if "thinking" in body:
            known["thinking"] = {name: value for name, value in body["thinking"].items() if name != "display"}
        known["messages"] = [
            {"role": "user", "content": message["content"]} if message["role"] == "system" else message
            for message in body["messages"]
        ]
        rules.check_request(known, model, api_version)

    monkeypatch.setattr("tests.support.stand_in.server.check_request", check_request)
