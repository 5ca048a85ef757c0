"""Gathers each feature's routes."""

from django.urls import include, path

# Play comes first, so that a move is matched soonest.
_FEATURES = "play history review stats coach daily clubs challenges web accounts"

urlpatterns = [path("", include(f"games.{feature}.urls")) for feature in _FEATURES.split()]
