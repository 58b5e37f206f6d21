"""What a student or a lecturer sees: the gallery, the step, its exercise and hand-ins."""
