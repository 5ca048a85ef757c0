"""Puts what choices cost on a scale where best play has 100."""

BEST_SKILL = 100


def skill_of(cost: float) -> float:
    """The skill of a game that cost so many points, or of a player whose games do on average."""
    return max(0.0, BEST_SKILL - cost)
