"""The panels and bars around the main plot, and the frames that hold the views."""
