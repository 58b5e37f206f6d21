"""Why this boundary? The Summary, forces, multipliers, losses and worked solutions."""
