"""The declaration of a view, and the widget that shows any view's chart."""
