"""The document that users edit, what is computed from it, and the workers that compute it.

Reading and writing files belongs in `data`, and mathematics for a single view belongs with it.
"""
