"""General controls and dialogs, which read the session and keep no state."""
