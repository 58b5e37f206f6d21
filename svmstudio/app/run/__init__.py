"""Starting Qt, and running the window until it closes."""
