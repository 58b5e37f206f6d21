"""The state that widgets show, and the link to the workers. It needs no window."""
