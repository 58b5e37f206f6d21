"""Will it generalise? The Evaluate tab, testing, tuning and the experiments."""
