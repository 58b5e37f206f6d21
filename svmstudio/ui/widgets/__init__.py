"""General controls and layouts, from which the other packages build their views."""
