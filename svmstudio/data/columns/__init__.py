"""Choosing a table's label and features, and making a scene or test points of them."""
