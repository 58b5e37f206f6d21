"""Takes pictures, animations and models out of the window."""
