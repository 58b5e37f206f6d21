"""What is computed from a solution for the main plot, or for several views."""
