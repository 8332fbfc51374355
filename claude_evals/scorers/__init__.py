"""The built-in scorers. Any function of `(output, case)` is one too."""

from .text import contains, equals, key_points, keywords, one_of

__all__ = ["contains", "equals", "key_points", "keywords", "one_of"]
