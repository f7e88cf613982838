"""The instructor's rules, applied to one student: extensions, deadlines and typed ids."""
