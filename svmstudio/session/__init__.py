"""The application's state, jobs and commands live here. They use QtCore, but no widgets."""
