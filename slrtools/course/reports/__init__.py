"""Feedback pages, in each format that a student may receive, and the class report."""
