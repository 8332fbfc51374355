"""Run the tests of the real Agent SDK and frameworks, cut off from the network and from your environment.

The Agent SDK runs shell commands, and some frameworks fetch files when they are imported. So the tests get a
network namespace that has only a loopback device, an empty environment and a temporary home. Arguments go to pytest.
"""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
NAMESPACE = ["unshare", "--map-root-user", "--net"]


def main():
    if not shutil.which("unshare") or subprocess.run([*NAMESPACE, "true"]).returncode:
        print("Skipped: these tests need a network namespace, and `unshare -rn` is missing or was refused.")
        return 0
    with tempfile.TemporaryDirectory() as home:
        variables = {
            "HOME": home,
            "TMPDIR": home,
            "PATH": "/usr/bin:/bin",
            "PYTHONPATH": ROOT,
            "LITELLM_LOCAL_MODEL_COST_MAP": "True",
            "LITELLM_LOCAL_ANTHROPIC_BETA_HEADERS": "True",
            "FRAMEWORK_TESTS_ARE_ISOLATED": "1",
        }
        environment = ["env", "-i", *(f"{name}={value}" for name, value in variables.items())]
        pytest = [sys.executable, "-m", "pytest", "-q", "tests/frameworks", *sys.argv[1:]]
        return subprocess.run([*NAMESPACE, *environment, *pytest], cwd=ROOT).returncode


if __name__ == "__main__":
    sys.exit(main())
