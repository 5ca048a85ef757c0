"""The Daily's leaderboards for a day, a week and a month, and its reminder."""
