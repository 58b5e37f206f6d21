"""What is saved without being asked: automatic saves, answers and preferences."""
