"""Themes, what a frame looks like, and exports. Qt, but no widgets."""
