"""This package holds the generated samples and the real data that come with the application."""
