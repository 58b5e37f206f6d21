"""The `svmstudio` command."""
