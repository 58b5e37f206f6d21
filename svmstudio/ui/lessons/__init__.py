"""These widgets let the user browse, play and write lessons."""
