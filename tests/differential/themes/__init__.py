"""Templates for random functions, a file for each group of Python's features.

They keep clear of what the language does differently from CPython. Above all, nothing may depend on
the order of a set, or change a top-level value.
"""
