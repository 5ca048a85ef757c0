"""The routes of reviews and the analysis board."""

from django.urls import path

from games.review import views

urlpatterns = [
    path("games/<uuid:uuid>/review/", views.review, name="review"),
    path("games/<uuid:uuid>/review/try/<int:seat>/<int:decision>/", views.retry, name="retry"),
    path("games/<uuid:uuid>/review.json", views.review_json, name="review_json"),
    path("analyse/", views.analyse, name="analyse"),
    path("analyse.json", views.analyse_json, name="analyse_json"),
]
