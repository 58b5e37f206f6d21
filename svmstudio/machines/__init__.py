"""Each model as a small adapter, declared once in `table`, and the one fitted type they give."""
