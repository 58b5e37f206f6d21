"""This package plays, answers and edits lessons, and fills in the numbers in their text."""
