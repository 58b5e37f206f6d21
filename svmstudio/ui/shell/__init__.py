"""This package holds the main window and its menus. Only it and `app` know that window."""
