"""The method: kernels, solvers, machines, exact solutions and `fit`.

It works on arrays and options. Scenes, files and pictures belong in the packages after it.
"""
