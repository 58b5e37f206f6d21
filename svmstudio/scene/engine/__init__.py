"""Run the worker threads, their jobs and playback, and publish frames. It uses no Qt."""
