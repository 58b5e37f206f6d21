"""A lesson's text, with its formulas typeset and its numbers filled in."""
