"""A player's past games: the list, the exports, and read-only links to a scorecard."""
