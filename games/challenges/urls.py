"""The routes of challenges and the Friends page."""

from django.urls import include, path

from games.challenges import views

challenge_patterns = [
    path("", views.page, name="challenge"),
    path("play/", views.enter, name="challenge_play"),
    path("close/", views.close, name="challenge_close"),
    path("board.json", views.board_json, name="challenge_json"),
    path("compare/<uuid:entry>/", views.compare, name="challenge_compare"),
]

urlpatterns = [
    path("friends/", views.friends_and_rivals, name="friends"),
    path("challenges/", views.new, name="challenges"),
    path("challenges/<uuid:uuid>/", include(challenge_patterns)),
]
