"""Dynamic mode decomposition of a record: standard, probabilistic and factorially switching.

`analysis.analyse_run` and `analysis.analyse_table` are what the front ends call.
"""
