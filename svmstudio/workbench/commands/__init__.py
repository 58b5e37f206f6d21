"""The commands that change a session, and that several controls can call."""
