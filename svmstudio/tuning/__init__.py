"""How well a machine generalises, and which settings are best. No Qt."""
