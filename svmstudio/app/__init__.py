"""The program that joins the parts: its window, saving, exports, `show` and the command line.

Nothing else imports it. A view, or anything that a view needs, belongs in an earlier package.
"""
