"""Solves small problems in exact fractions, and writes them out as a lecturer would."""
