"""The commands that play a lesson's stages, keep a student's answers, and mark a class."""
