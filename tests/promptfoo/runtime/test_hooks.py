"""These tests cover `claude_evals.promptfoo.runtime.hooks`."""

import sys
from pathlib import Path

from tests.support.projects import problem, rows


def test_programs_as_prompts_and_providers():
    files = {"say.py": "import sys\nprint(len(sys.argv), sys.argv[1][:8])"}
    command = f"exec:'{Path(sys.executable).as_posix()}' say.py"
    assert rows(files, prompts=[command], providers=[command])["output"].tolist() == ['4 2 {"vars']
    assert "names no program" in problem(providers=["exec:./none.sh"])
