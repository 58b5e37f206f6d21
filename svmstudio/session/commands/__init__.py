"""What the user can ask for, whether through a button, a menu or a key."""
