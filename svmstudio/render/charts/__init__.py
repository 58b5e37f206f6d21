"""Each chart as a function from results to a plot."""
