"""Implement the `svmstudio` command."""
