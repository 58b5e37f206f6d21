"""Marking, grading, locks, and the numbers and scenes that a lesson's stages show."""
