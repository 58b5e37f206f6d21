"""Cross-validation, test points and tuning. Their charts are in `views.evaluate`."""
