"""Everything that brings points in or writes them out: tables, samples, exports and scene files.

Lesson files belong in `course`, and the dialogs that ask for files belong in the window.
"""
