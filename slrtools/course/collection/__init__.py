"""Importing a download and a grade sheet into the course."""
