"""The views, with a folder for each tab and one for data. `table.py` lists them all.

A view's file holds its job, drawing, layer and controls. Mathematics that is tested without Qt is
in `maths/` beside it. What the main plot needs too belongs in `scene` or `workbench`.
"""
