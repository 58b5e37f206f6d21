"""What every view is built from: the session, plots as shapes, widgets and the main plot.

It knows no particular view, which belongs in `views`, and no menu or panel, which are in `app`.
"""
