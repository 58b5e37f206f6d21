"""Playing, presenting, writing and answering lessons in the window.

What needs no window, such as marking an answer or reading a lesson file, belongs in `course`.
"""
