"""This package builds each chart with a function that turns results into a plot."""
