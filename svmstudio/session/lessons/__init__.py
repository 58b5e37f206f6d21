"""Playing and writing lessons, and the live numbers in their text."""
