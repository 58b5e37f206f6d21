"""The mathematics of these views. No Qt."""
