"""Stats: the overview with skill and trophies, and each mode's figures."""
