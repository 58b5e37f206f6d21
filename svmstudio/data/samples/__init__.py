"""The generated samples and the bundled real data."""
