"""Readers that turn each kind of file into a table, before any column is chosen."""
