"""One dual problem, and the optimisers that solve it. Start reading at `dual`, then `smo`."""
