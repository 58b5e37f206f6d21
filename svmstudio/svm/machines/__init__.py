"""The kernel machines, each declared once in `table`, and the `Fitted` type that they share."""
