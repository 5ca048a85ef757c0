"""A player's past games: the list, the exports, imports, and read-only links to a scorecard."""
