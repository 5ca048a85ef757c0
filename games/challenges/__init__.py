"""Challenges, and the Friends page with its rivals."""
