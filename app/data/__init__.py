"""Patterns to learn from: built-in tasks, uploaded tables, and their coding as unit activity."""
