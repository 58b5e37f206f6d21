"""This package reads and writes data files and model files."""
