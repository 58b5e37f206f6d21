"""Estimate how well a machine generalises, and search for its best settings, without Qt."""
