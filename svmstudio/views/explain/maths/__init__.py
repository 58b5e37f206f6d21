"""The mathematics and the checked sentences of these views. No Qt."""
