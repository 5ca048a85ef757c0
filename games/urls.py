"""Gathers each feature's routes."""

from importlib import import_module

# Play comes first, so that a move is matched soonest.
_FEATURES = "play history review stats coach daily clubs challenges web accounts"

# In one list, since each `include` is a step more in matching every request.
urlpatterns = [
    route
    for feature in _FEATURES.split()
    for route in import_module(f"games.{feature}.urls").urlpatterns
]
