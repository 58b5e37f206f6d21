"""Worker threads, their jobs, playback, and the frames that they publish. No Qt."""
