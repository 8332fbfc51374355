"""Which Claude prompt should I ship, how sure can I be, and what will it cost?

This runs as it stands. With ANTHROPIC_API_KEY set, give models="claude-haiku-4-5" instead.

    import claude_evals as ce

    experiment = ce.Experiment(
        cases=[{"question": "2 + 2", "answer": "4"}, {"question": "3 * 3", "answer": "9"}],
        prompts={"bare": "{{question}}", "strict": "{{question}}. Reply with the number alone."},
        models=lambda request: "4" if "alone" in request.text else "It is 4.",
        scorers=ce.scorers.equals("{{answer}}"),
    )
    print(experiment.estimate())  # calls and dollars, before spending
    results = experiment.run()
    print(results)  # the leaderboard and the verdict
    print(results.show(only="failed"))  # whole cases, side by side
    results.report("report.html")
"""

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "0.1.0"

# Names load on first use, so that `import claude_evals` is instant.
_HOMES = {
    "Cache": "client.cache",
    "EvalError": "core.errors",
    "Experiment": "experiment",
    "Model": "models.model",
    "Price": "models.pricing",
    "Prompt": "prompts.prompt",
    "Request": "core.records",
    "Results": "results",
    "Score": "core.records",
    "VectorDB": "retrieval.vector_db",
    "add_cases": "inputs.suites",
    "baselines": "prompts.baselines",
    "check_data": "inputs.data_check",
    "datasets": None,
    "extract_tag": "prompts.extract",
    "gate": "workflows.ci_gate",
    "generate_cases": "workflows.case_generation",
    "grid": "models.model",
    "history": "workflows.run_history",
    "load_prompt": "prompts.saved",
    "load_results": "results",
    "promptfoo": None,
    "prompts": None,
    "read_cases": "inputs.cases",
    "score_logs": "workflows.log_scoring",
    "scorers": None,
    "simulated_user": "agents.users",
    "split_cases": "inputs.suites",
    "track": "runner.tracking",
}

if TYPE_CHECKING:
    from . import datasets as datasets
    from . import promptfoo as promptfoo
    from . import prompts as prompts
    from . import scorers as scorers
    from .inputs.data_check import check_data as check_data
    from .inputs.suites import add_cases as add_cases
    from .inputs.suites import split_cases as split_cases
    from .workflows.run_history import history as history
    from .inputs.cases import read_cases as read_cases
    from .core.errors import EvalError as EvalError
    from .experiment import Experiment as Experiment
    from .workflows.case_generation import generate_cases as generate_cases
    from .workflows.log_scoring import score_logs as score_logs
    from .models.model import Model as Model
    from .models.model import grid as grid
    from .models.pricing import Price as Price
    from .prompts.baselines import baselines as baselines
    from .prompts.extract import extract_tag as extract_tag
    from .prompts.prompt import Prompt as Prompt
    from .prompts.saved import load_prompt as load_prompt
    from .agents.users import simulated_user as simulated_user
    from .core.records import Request as Request
    from .core.records import Score as Score
    from .results import Results as Results
    from .workflows.ci_gate import gate as gate
    from .results import load_results as load_results
    from .retrieval.vector_db import VectorDB as VectorDB
    from .client.cache import Cache as Cache
    from .runner.tracking import track as track
else:
    __all__ = list(_HOMES)

    def __getattr__(name):
        if name not in _HOMES:
            raise AttributeError(f"module 'claude_evals' has no attribute {name!r}")
        module = import_module(f".{_HOMES[name] or name}", __name__)
        return getattr(module, name) if _HOMES[name] else module

    def __dir__():
        return [*__all__, "__version__"]
