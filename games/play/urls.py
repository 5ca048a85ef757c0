"""The routes of the playing screen."""

from django.urls import include, path

from games.play import seat_views, views
from games.rules import Kind

_MOVES = [kind for kind in Kind if kind is not Kind.ABANDON]

game_patterns = [
    *(path(f"{kind}/", views.move, {"kind": kind}, name=kind.value) for kind in _MOVES),
    path("", views.game, name="game"),
    path("hint/ask/", views.ask_before_hint, name="ask_before_hint"),
    path("share/", views.share, name="share"),
    path("unshare/", views.unshare, name="unshare"),
    path("own-seat/", seat_views.own_seat, name="own_seat"),
    path("seats/<int:seat>/link/", seat_views.make_link, name="seat_link"),
]

urlpatterns = [
    path("games/<uuid:uuid>/", include(game_patterns)),
    path("games/seats/", views.rearrange, name="seats"),
    path("games/", views.start, name="start"),
    path("claim/<str:code>/", seat_views.claim, name="claim"),
    path("", views.home, name="home"),
]
