from django.urls import include, path

from games.accounts import device_link_views
from games.accounts import views as accounts
from games.accounts.device_link_views import follow
from games.accounts.views import (
    SignupView,
    email,
    listing,
    overview,
    reset_password,
    set_password,
    sign_out_everywhere,
)
from games.challenges import views as challenges
from games.challenges.views import board_json, close, enter, friends_page_view, new
from games.clubs.tool_views import (
    delete,
    hand_over,
    leave,
    put_back,
    remove,
    rename,
    renew,
    set_aside,
)
from games.clubs.views import as_json, compare, invite, make, page
from games.coach.views import (
    exercise,
    improve,
    next_puzzle,
    practice_set,
    puzzle,
    puzzle_answer,
    start_set,
)
from games.daily.views import (
    beside_best_play,
    day_json,
    day_leaderboard,
    period_csv,
    period_json,
    period_leaderboard,
    reminder,
)
from games.history import views as history
from games.history.views import export_csv, export_json, record, shared
from games.play.views import ask_before_hint, game, home, move, rearrange, share, start, unshare
from games.review.views import analyse, analyse_json, retry, review, review_json
from games.rules import Kind
from games.stats import views as stats
from games.stats.views import overview_json
from games.web.views import about, favicon, language, manifest, robots, rules, theme

_MOVES = [kind for kind in Kind if kind is not Kind.ABANDON]

game_patterns = [
    *(path(f"{kind}/", move, {"kind": kind}, name=kind.value) for kind in _MOVES),
    path("", game, name="game"),
    path("hint/ask/", ask_before_hint),
    path("share/", share, name="share"),
    path("unshare/", unshare, name="unshare"),
    path("record.json", record, name="record"),
    path("review/", review, name="review"),
    path("review/try/<int:seat>/<int:decision>/", retry, name="retry"),
    path("review.json", review_json, name="review_json"),
]

challenge_patterns = [
    path("", challenges.page, name="challenge"),
    path("play/", enter, name="challenge_play"),
    path("close/", close, name="challenge_close"),
    path("board.json", board_json, name="challenge_json"),
    path("compare/<uuid:entry>/", challenges.compare, name="challenge_compare"),
]

club_patterns = [
    path("", page, name="club"),
    path("club.json", as_json, name="club_json"),
    path("compare/<str:day>/", compare, name="club_compare"),
    path("leave/", leave, name="club_leave"),
    path("rename/", rename, name="club_rename"),
    path("renew/", renew, name="club_renew"),
    path("remove/", remove, name="club_remove"),
    path("hand-over/", hand_over, name="club_hand_over"),
    path("set-aside/", set_aside, name="club_set_aside"),
    path("put-back/", put_back, name="club_put_back"),
    path("delete/", delete, name="club_delete"),
]

urlpatterns = [
    path("games/<uuid:uuid>/", include(game_patterns)),
    path("games/seats/", rearrange, name="seats"),
    path("games/", start, name="start"),
    path("", home, name="home"),
    path("history/", history.page, name="history"),
    path("history/export.csv", export_csv, name="export_csv"),
    path("history/export.json", export_json, name="export_json"),
    path("stats/", stats.page, name="stats"),
    path("stats/overview.json", overview_json, name="overview_json"),
    path("improve/", improve, name="improve"),
    path("analyse/", analyse, name="analyse"),
    path("analyse.json", analyse_json, name="analyse_json"),
    path("practice/", next_puzzle, name="practice"),
    path("practice/sets/", start_set, name="practice_sets"),
    path("practice/sets/<uuid:uuid>/", practice_set, name="practice_set"),
    path("practice/sets/<uuid:uuid>/<int:number>/", exercise, name="exercise"),
    path("practice/<int:number>/answer/", puzzle_answer, name="puzzle_answer"),
    path("practice/<int:number>/", puzzle, name="puzzle"),
    path("daily/", day_leaderboard, name="daily"),
    path("daily/reminder.ics", reminder, name="reminder"),
    path("daily/<str:day>/", day_leaderboard, name="daily_board"),
    path("daily/<str:day>/compare/", beside_best_play, name="daily_compare"),
    path("daily/<str:day>/board.json", day_json, name="daily_json"),
    path("tables/<str:period>/", period_leaderboard, name="table"),
    path("tables/<str:period>/table.json", period_json, name="table_json"),
    path("tables/<str:period>/table.csv", period_csv, name="table_csv"),
    path("clubs/", make, name="clubs"),
    path("clubs/join/<slug:code>/", invite, name="club_invite"),
    path("clubs/<uuid:uuid>/", include(club_patterns)),
    path("shared/<str:token>/", shared, name="shared"),
    path("friends/", friends_page_view, name="friends"),
    path("challenges/", new, name="challenges"),
    path("challenges/<uuid:uuid>/", include(challenge_patterns)),
    path("rules/", rules, name="rules"),
    path("about/", about, name="about"),
    path("robots.txt", robots),
    path("theme/", theme, name="theme"),
    path("language/", language, name="language"),
    path("favicon.ico", favicon),
    path("manifest.webmanifest", manifest, name="manifest"),
    path("accounts/", overview, name="account"),
    path("accounts/listing/", listing, name="account_listing"),
    path("accounts/delete/", accounts.delete, name="account_delete"),
    path("accounts/link/", device_link_views.make, name="account_link"),
    path("continue/<str:code>/", follow, name="continue"),
    path("accounts/logout/everywhere/", sign_out_everywhere, name="account_logout_all"),
    path("accounts/name/", accounts.rename, name="account_name"),
    path("accounts/signup/", SignupView.as_view(), name="account_signup"),
    path("accounts/password/set/", set_password, name="account_set_password"),
    # These two take the place of allauth's, which cannot work without a mail server.
    path("accounts/email/", email),
    path("accounts/password/reset/", reset_password, name="account_reset_password"),
]
