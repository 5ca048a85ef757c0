"""Exact best play for both cards. Imports NumPy and the rules, and nothing else."""

from games.solver.positions import Option, Position
from games.solver.values import optimal_average, prepare_values

__all__ = ["Option", "Position", "optimal_average", "prepare_values"]
