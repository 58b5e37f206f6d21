"""This package computes what a lesson needs: its numbers, its motion and its marks."""
