"""The two files that go back to the LMS: ``grades.csv`` and ``feedback.zip``."""
