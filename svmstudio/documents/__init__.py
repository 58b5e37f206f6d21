"""Stores the application's own files as versioned JSON: scenes, lessons and preferences."""
