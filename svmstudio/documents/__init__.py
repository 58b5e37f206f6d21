"""What the studio itself stores: scenes, lessons and preferences, as versioned JSON."""
