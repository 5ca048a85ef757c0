"""The routes of the pages that are the same for everyone."""

from django.urls import path

from games.web import views

urlpatterns = [
    path("rules/", views.rules, name="rules"),
    path("about/", views.about, name="about"),
    path("robots.txt", views.robots, name="robots"),
    path("theme/", views.theme, name="theme"),
    path("language/", views.language, name="language"),
    path("favicon.ico", views.favicon, name="favicon"),
    path("manifest.webmanifest", views.manifest, name="manifest"),
]
