"""This package has one reader for each file format. The `reading` module is its entry point."""
