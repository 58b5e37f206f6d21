"""`show`, and the picture of a model in a notebook."""
