"""The routes of Stats."""

from django.urls import path

from games.stats import views

urlpatterns = [
    path("stats/", views.page, name="stats"),
    path("stats/overview.json", views.overview_json, name="overview_json"),
]
