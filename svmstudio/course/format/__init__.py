"""Lessons, exercises and hand-ins, and their JSON."""
