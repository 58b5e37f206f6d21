"""Scenes as versioned JSON, and the checks that lesson files share with them."""
