import subprocess
import sys


def test_a_kernel_without_widgets_gets_no_warning_about_them():
    script = """
import sys, types
import claude_evals.core.errors
sys.modules["ipykernel.zmqshell"] = types.ModuleType("zmqshell")
sys.modules.update(IPython=types.SimpleNamespace(get_ipython=object), ipywidgets=None)
import tqdm.auto
"""
    for code, warned in ((script, False), (script.replace("import claude_evals.core.errors", ""), True)):
        done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
        assert ("IProgress" in done.stderr) == warned
