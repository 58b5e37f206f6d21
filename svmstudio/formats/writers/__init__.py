"""This package exports points and models, with one module for each format and no use of Qt."""
