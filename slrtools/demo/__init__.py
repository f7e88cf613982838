"""A small public course and a synthetic class, for ``slr demo``."""
