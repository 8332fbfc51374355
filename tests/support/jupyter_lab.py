"""This starts a real JupyterLab on the loopback address. It fetches nothing, and reads no user's settings."""

import json
import os
import secrets
import subprocess
import sys
import time
from contextlib import contextmanager

FOLDERS = ["JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"]
OPTIONS = [
    "--no-browser",
    "--allow-root",
    "--ServerApp.ip=127.0.0.1",
    "--ServerApp.port=0",
    "--LabApp.news_url=None",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    "--LabApp.extension_manager=readonly",
    "--LabApp.expose_app_in_browser=True",
    "--LanguageServerManager.autodetect=False",
]


def wait_for_address(server, runtime_folder, log):
    while server.poll() is None:
        for path in runtime_folder.glob("jpserver-*.json"):
            if text := path.read_text(encoding="utf-8"):
                return json.loads(text)["url"]
        time.sleep(0.1)
    raise AssertionError(log.read_text(encoding="utf-8"))


@contextmanager
def jupyter_lab(notebook):
    """Yield the address at which `notebook` opens. The server and its kernels end afterwards."""
    home = notebook.parent / "jupyter"
    settings = home / "JUPYTER_CONFIG_DIR" / "lab" / "user-settings" / "@jupyterlab" / "apputils-extension"
    settings.mkdir(parents=True)
    no_news = json.dumps({"fetchNews": "false", "checkForUpdates": False})
    (settings / "notification.jupyterlab-settings").write_text(no_news, encoding="utf-8")
    token = secrets.token_hex()
    environment = os.environ | {name: str(home / name) for name in FOLDERS} | {"JUPYTER_TOKEN": token}
    command = [sys.executable, "-m", "jupyterlab", *OPTIONS, f"--ServerApp.root_dir={notebook.parent}"]
    log = home / "log.txt"
    with (
        log.open("wb") as output,
        subprocess.Popen(
            command, env=environment, stdin=subprocess.DEVNULL, stdout=output, stderr=output
        ) as server,
    ):
        try:
            address = wait_for_address(server, home / "JUPYTER_RUNTIME_DIR", log)
            yield f"{address}lab/tree/{notebook.name}?token={token}"
        finally:
            server.terminate()
