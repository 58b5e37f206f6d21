"""This package chooses a table's features and label, and turns them into training data."""
