"""These are the commands that the user gives through a button, a menu or a key."""
