"""Build a folder that runs SVM Studio on a computer that has no Python."""
