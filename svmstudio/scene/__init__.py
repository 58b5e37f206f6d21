"""The immutable document: points, options and view, with its edits and undo."""
