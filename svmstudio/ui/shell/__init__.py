"""The main window with its menus. Only this package and `app` know that window."""
