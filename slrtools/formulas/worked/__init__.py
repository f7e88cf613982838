"""Results shown as the steps of a hand calculation: the formula, its substitution, the result.

These modules only lay out what the formulas have computed. `display` renders the layouts.
"""
