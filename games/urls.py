from django.urls import include, path

from games.rules import Kind
from games.views import (
    accounts,
    analysis,
    challenges,
    club_tools,
    clubs,
    daily,
    friends,
    history,
    improve,
    pages,
    play,
    practice,
    practice_sets,
    retry,
    review,
    seating,
    shares,
    stats,
    tables,
)

_MOVES = [kind for kind in Kind if kind is not Kind.ABANDON]

game_patterns = [
    *(path(f"{kind}/", play.move, {"kind": kind}, name=kind.value) for kind in _MOVES),
    path("", play.game, name="game"),
    path("hint/ask/", play.ask_before_hint),
    path("share/", shares.share, name="share"),
    path("unshare/", shares.unshare, name="unshare"),
    path("record.json", history.record, name="record"),
    path("review/", review.page, name="review"),
    path("review/try/<int:seat>/<int:decision>/", retry.page, name="retry"),
    path("review.json", review.as_json, name="review_json"),
]

challenge_patterns = [
    path("", challenges.page, name="challenge"),
    path("play/", challenges.enter, name="challenge_play"),
    path("close/", challenges.close, name="challenge_close"),
    path("board.json", challenges.board_json, name="challenge_json"),
    path("compare/<uuid:entry>/", challenges.compare, name="challenge_compare"),
]

club_patterns = [
    path("", clubs.page, name="club"),
    path("club.json", clubs.as_json, name="club_json"),
    path("compare/<str:day>/", clubs.compare, name="club_compare"),
    path("leave/", club_tools.leave, name="club_leave"),
    path("rename/", club_tools.rename, name="club_rename"),
    path("renew/", club_tools.renew, name="club_renew"),
    path("remove/", club_tools.remove, name="club_remove"),
    path("hand-over/", club_tools.hand_over, name="club_hand_over"),
    path("set-aside/", club_tools.set_aside, name="club_set_aside"),
    path("put-back/", club_tools.put_back, name="club_put_back"),
    path("delete/", club_tools.delete, name="club_delete"),
]

urlpatterns = [
    path("games/<uuid:uuid>/", include(game_patterns)),
    path("games/seats/", seating.rearrange, name="seats"),
    path("games/", play.start, name="start"),
    path("", play.home, name="home"),
    path("history/", history.page, name="history"),
    path("history/export.csv", history.export_csv, name="export_csv"),
    path("history/export.json", history.export_json, name="export_json"),
    path("stats/", stats.page, name="stats"),
    path("improve/", improve.page, name="improve"),
    path("analyse/", analysis.page, name="analyse"),
    path("analyse.json", analysis.as_json, name="analyse_json"),
    path("practice/", practice.next_puzzle, name="practice"),
    path("practice/sets/", practice_sets.start, name="practice_sets"),
    path("practice/sets/<uuid:uuid>/", practice_sets.page, name="practice_set"),
    path("practice/sets/<uuid:uuid>/<int:number>/", practice_sets.exercise, name="exercise"),
    path("practice/<int:number>/answer/", practice.answer, name="puzzle_answer"),
    path("practice/<int:number>/", practice.puzzle, name="puzzle"),
    path("daily/", daily.board, name="daily"),
    path("daily/<str:day>/", daily.board, name="daily_board"),
    path("daily/<str:day>/compare/", daily.beside_best_play, name="daily_compare"),
    path("daily/<str:day>/board.json", daily.board_json, name="daily_json"),
    path("tables/<str:period>/", tables.page, name="table"),
    path("tables/<str:period>/table.json", tables.as_json, name="table_json"),
    path("tables/<str:period>/table.csv", tables.as_csv, name="table_csv"),
    path("clubs/", clubs.make, name="clubs"),
    path("clubs/join/<slug:code>/", clubs.invite, name="club_invite"),
    path("clubs/<uuid:uuid>/", include(club_patterns)),
    path("shared/<str:token>/", shares.page, name="shared"),
    path("friends/", friends.page, name="friends"),
    path("challenges/", challenges.new, name="challenges"),
    path("challenges/<uuid:uuid>/", include(challenge_patterns)),
    path("rules/", pages.rules, name="rules"),
    path("favicon.ico", pages.favicon),
    path("manifest.webmanifest", pages.manifest, name="manifest"),
    path("accounts/", accounts.overview, name="account"),
    path("accounts/listing/", accounts.listing, name="account_listing"),
    path("accounts/delete/", accounts.delete, name="account_delete"),
    # These two take the place of allauth's, which cannot work without a mail server.
    path("accounts/email/", accounts.email),
    path("accounts/password/reset/", accounts.reset_password),
]
