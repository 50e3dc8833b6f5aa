"""Where the two packages lie."""

from pathlib import Path

TOOLKIT = Path(__file__).resolve().parent
THEOREMS = TOOLKIT.parent / "theorems"
