"""What a course stores, and whether its files agree. ``state.HomeworkState`` loads it."""
