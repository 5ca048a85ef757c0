"""Exact best play for both cards. Imports NumPy and the rules, and nothing else."""

from games.solver.positions import Option, Position
from games.solver.tables import optimal_average, prepare_tables

__all__ = ["Option", "Position", "optimal_average", "prepare_tables"]
