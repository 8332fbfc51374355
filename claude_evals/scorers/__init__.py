"""The built-in scorers. Any function of `(output, case)` is one too."""

from importlib import import_module
from typing import TYPE_CHECKING

_MODULES = {
    "combining": ["borderline", "report_only", "sampled", "weighted"],
    "grounding": ["faithfulness"],
    "extraction": ["fields"],
    "judging": ["judge"],
    "overlap": ["bleu", "chrf", "edit_distance", "rouge"],
    "ranking": ["retrieval"],
    "semantic": ["similarity"],
    "structure": ["json_schema", "regex"],
    "text": ["contains", "equals", "key_points", "keywords", "one_of"],
    "tool_use": ["tool_calls"],
    "worked": ["choice", "number"],
}
_HOMES = {name: module for module, names in _MODULES.items() for name in names}

if TYPE_CHECKING:
    from .combining import borderline as borderline
    from .combining import report_only as report_only
    from .combining import sampled as sampled
    from .combining import weighted as weighted
    from .grounding import faithfulness as faithfulness
    from .extraction import fields as fields
    from .judging import judge as judge
    from .overlap import bleu as bleu
    from .overlap import chrf as chrf
    from .overlap import edit_distance as edit_distance
    from .overlap import rouge as rouge
    from .ranking import retrieval as retrieval
    from .semantic import similarity as similarity
    from .structure import json_schema as json_schema
    from .structure import regex as regex
    from .text import contains as contains
    from .text import equals as equals
    from .text import key_points as key_points
    from .text import keywords as keywords
    from .text import one_of as one_of
    from .tool_use import tool_calls as tool_calls
    from .worked import choice as choice
    from .worked import number as number
else:
    __all__ = sorted(_HOMES)

    def __getattr__(name):
        if name not in _HOMES:
            raise AttributeError(f"module 'claude_evals.scorers' has no attribute {name!r}")
        return getattr(import_module(f".{_HOMES[name]}", __name__), name)

    def __dir__():
        return __all__
