"""The commands that play a lesson's stages, and keep a student's answers."""
