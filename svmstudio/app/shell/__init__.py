"""The main window, with its menus, its shortcuts, its clipboard and presenting."""
