"""A game's review, trying a decision again, two games side by side, and the analysis board."""
