"""The scene: its settings, its recipe, its edits and undo. Nothing here solves it."""
