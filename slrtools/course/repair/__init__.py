"""Select a submission's notebooks, and fit their cells into the released ones."""
