"""Runs the worker threads, their jobs and playback, and publishes frames. It uses no Qt."""
