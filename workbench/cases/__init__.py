"""Cases: the untouched originals, and a hash-chained log of everything done with them.

`records` has what the log can hold, `rules` what may be added to it, and `register`, `case` and
`opinions` what follows from it. `file` reads and writes one case, `store` finds and makes them,
`archive` moves them, and `bench` joins them to the analysis.
"""
