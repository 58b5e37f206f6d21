"""The panels and bars around the main plot, and the pane that holds the views."""
