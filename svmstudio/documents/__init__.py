"""What the session itself stores: scenes, lessons and preferences, as versioned JSON."""
