"""The folders that tests read."""

from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
FORMATS = ROOT / "tests" / "formats"
CORPUS = ROOT / "tests" / "promptfoo_corpus"
