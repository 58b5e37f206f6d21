"""Browsing, playing and writing lessons."""
