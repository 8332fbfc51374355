"""Run a promptfoo project, or read its results."""

import lazy_loader

# Each name is imported on first use. The names and their modules are listed in __init__.pyi.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
