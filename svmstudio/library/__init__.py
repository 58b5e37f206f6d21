"""What comes with the app: samples and lessons."""
