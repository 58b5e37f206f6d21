"""The folder of stored samples, one for each version of each format."""

from pathlib import Path

FROZEN = Path(__file__).parents[1] / "frozen"
