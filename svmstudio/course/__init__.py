"""Lessons and hand-ins as data: their files, their numbers, marking and grading.

It never imports Qt. Playing or writing a lesson in the window belongs in `classroom`.
"""
