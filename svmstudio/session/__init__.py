"""The state of the application, its jobs and its commands. It uses QtCore, and no widgets."""
