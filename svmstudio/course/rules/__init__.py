"""Marking, locks, privacy, and the numbers and scenes that a lesson's stages show."""
