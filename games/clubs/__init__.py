"""Clubs: making and joining one, its page, and its host's tools."""
