"""This package plays and edits lessons, and fills in the live numbers in their text."""
