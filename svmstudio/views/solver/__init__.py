"""How does the solver work? The Solver tab, its steps, its progress and the race."""
