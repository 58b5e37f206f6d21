"""Why this boundary? The Explain tab, forces, multipliers, losses and worked solutions."""
