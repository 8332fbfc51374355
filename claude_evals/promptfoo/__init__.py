"""Run a promptfoo project, or read its results, without Node."""

from .reading import read_results

__all__ = ["read_results"]
