"""The notebook model, and what is read from a notebook without running it."""
