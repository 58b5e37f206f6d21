"""Opening a file, choosing its columns, and the scene's notes."""
