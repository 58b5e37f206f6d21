"""Solve small problems in exact fractions, and write them out as a lecturer would."""
