"""Exports of pictures, animations and handouts, and the commands for other exports."""
