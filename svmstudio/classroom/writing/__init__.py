"""The commands that change the lesson that is being written."""
