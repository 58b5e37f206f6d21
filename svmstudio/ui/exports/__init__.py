"""This package exports pictures, animations and models from the window."""
