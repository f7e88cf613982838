"""Grading: ``batch`` selects the students, and ``pipeline`` runs each through four stages.

rebuild_submission → execute_submission → score_submission → save_result

Each stage is a function of the previous one's value, and only the last one writes.
"""
