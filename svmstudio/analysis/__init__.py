"""What can be learnt about a solution: its points, its steps, its kernel and how well it does."""
