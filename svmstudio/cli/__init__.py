"""Implements the `svmstudio` command."""
