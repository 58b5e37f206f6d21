"""Helpers that know nothing of kernel machines: errors, wording, slices of work and compiling.

A helper that needs a kernel, a scene or Qt belongs in the package that has those.
"""
