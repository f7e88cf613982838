"""The classes through which nbgrader's commands and formgrader's buttons do what ``slr`` does."""
