"""The views in the inspector and in the second half of the centre."""
