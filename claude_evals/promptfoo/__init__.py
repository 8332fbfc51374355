"""Run a promptfoo project, or read its results."""

from importlib import import_module
from typing import TYPE_CHECKING

__all__ = ["load_config", "read_results"]

if TYPE_CHECKING:
    from .config.loader import load_config
    from .results_reader import read_results
else:
    # Reading results should not wait for the runner to be imported.
    def __getattr__(name):
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(".config.loader" if name == "load_config" else ".results_reader", __name__), name)

    def __dir__():
        return __all__
