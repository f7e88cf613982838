"""``slr mark``: nbgrader's formgrader, with the marking page that ``config`` selects."""
