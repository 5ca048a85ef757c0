import pytest

from games.models import Game
from games.rules import MODES, Status
from tests.factories import everything_stored, finished, start
from tests.pages import HTMX, text, url
from tests.strategies import best

PAGES = ["/", "/?daily=1", "/rules/", "/history/", "/stats/", "/practice/", "/daily/"]
PAGES += ["/daily/2026-03-01/", "/accounts/login/", *(f"/?mode={mode}" for mode in MODES)]


@pytest.mark.parametrize("page", PAGES)
def test_looking_creates_nothing(db, client, page):
    assert client.get(page).status_code == client.get(page).status_code == 200
    assert not any(everything_stored().values())


def test_starting_redirects_to_the_new_game_and_then_to_the_waiting_one(as_ann):
    first, again = (as_ann.post("/games/", {"mode": " Classic ", "roll": 1}) for _ in "12")
    game = Game.objects.get()
    assert first.url == again.url == url(game)
    assert game.moves.count() == 1


def test_the_first_roll_is_one_htmx_request(as_ann):
    response = as_ann.post("/games/", {"mode": "classic", "roll": 1}, headers=HTMX)
    assert "Rolls 1/3" in text(response)


def test_home_shows_the_mode_played_last_and_its_waiting_game(clock, ann, as_ann):
    start(ann, "traditional", roll=True)
    clock.shift(1)
    game = start(ann, "classic", roll=True)
    assert url(game) in as_ann.get("/").text
    assert "/games/" + str(game.uuid) not in as_ann.get("/?mode=rush").text


def test_new_game_asks_first_if_there_is_progress(ann, as_ann):
    game = start(ann, roll=True)
    fields = {"mode": "classic", "replace": game.uuid}
    stored = everything_stored()
    assert "Quit this game" in text(as_ann.post("/games/", fields))
    assert everything_stored() == stored

    first, double_click = (as_ann.post("/games/", fields | {"confirm": 1}) for _ in "12")
    assert first.url == double_click.url != url(game)
    statuses = Game.objects.order_by("pk").values_list("logged_status", flat=True)
    assert list(statuses) == [Status.ABANDONED, Status.PLAYING]


def test_new_game_warns_of_losing_a_first_attempt(ann, as_ann):
    fields = {"mode": "daily", "replace": start(ann, "daily").uuid}
    assert "Quit your first attempt?" in text(as_ann.post("/games/", fields))


@pytest.mark.parametrize(
    ("fields", "sentence"),
    [
        ({"mode": "poker"}, "no such mode"),
        ({}, "no such mode"),
        ({"mode": "daily", "date": "2026-12-26"}, "no Daily for that date"),
        ({"mode": "daily", "date": "2025-12-31"}, "no Daily for that date"),
        ({"mode": "daily", "date": "2026-02-30"}, "isn’t a date"),
        ({"mode": "classic", "date": "2026-02-03"}, "Only the Daily has a date"),
        ({"mode": "classic", "replace": "7"}, "isn’t a valid game ID"),
        ({"mode": "two_player", "name": ["A" * 21, "B"]}, "at most 20 characters"),
        ({"mode": "two_player", "name": ["A", "B", "C"]}, "takes 2 names"),
        ({"mode": "two_player", "name": ["A\0"]}, "NUL"),
        ({"mode": "two_player", "name": ["Zoë", " ZOË "]}, "Two players are called ZOË"),
        ({"mode": "two_player", "name": ["player 2", ""]}, "Two players are called Player 2"),
    ],
)
def test_a_bad_start_is_refused_by_its_cause(clock, as_ann, fields, sentence):
    stored = everything_stored()
    response = as_ann.post("/games/", fields)
    assert response.status_code == 422
    assert sentence in text(response)
    assert everything_stored() == stored


def test_a_refused_name_is_not_lost(as_ann):
    response = as_ann.post("/games/", {"mode": "two_player", "name": ["A" * 21, "Bob"]})
    assert 'value="Bob"' in response.text


def test_names_are_tidied_and_stay_text(as_ann):
    fields = {"mode": "two_player", "name": ["  <b>Zoë</b>  K ", " "]}
    page = as_ann.post("/games/", fields, follow=True).text
    assert Game.objects.get().names == ["<b>Zoë</b> K", "Player 2"]
    assert "<b>Zoë" not in page
    assert "&lt;b&gt;Zoë" in page


@pytest.mark.parametrize(
    ("names", "columns"),
    [
        (["Wilhelmina", ""], ["Wil", "P2"]),
        (["Anna", "Annabel"], ["Anna", "Ann"]),
        (["Joanna", "Joanne"], ["J1", "J2"]),
    ],
)
def test_two_seats_never_share_a_column_heading(as_ann, names, columns):
    page = as_ann.post("/games/", {"mode": "two_player", "name": names}, follow=True)
    assert page.context["column_names"] == columns


def test_the_board_shows_the_best_and_the_dailys_first_and_best(clock, ann, as_ann):
    first = finished(ann, "daily")
    finished(ann, "daily", best)
    page = text(as_ann.get("/?daily=1&replay=1"))
    assert f"25 Dec · Replay · Best {first.score}" in page
    assert f"First attempt {first.score} · Best on these dice 198" in page


def test_new_games_are_limited_for_each_client(clock, as_ann, settings):
    settings.GAMES_PER_HOUR = 2

    def status(mode, **extra):
        return as_ann.post("/games/", {"mode": mode}, **extra).status_code

    assert [status(mode) for mode in ("classic", "daily", "rush", "daily")] == [302, 302, 429, 302]
    assert status("rush", HTTP_X_FORWARDED_FOR="203.0.113.9") == 429
    assert "2 new games an hour" in text(as_ann.post("/games/", {"mode": "rush"}))
    assert status("rush", REMOTE_ADDR="127.0.0.2") == 302
    clock.shift(3600)
    assert status("traditional") == 302


def test_the_games_limit_counts_an_ipv6_network_as_one_client(clock, as_ann, settings):
    settings.GAMES_PER_HOUR = 1
    tries = {"classic": "2001:db8::1", "rush": "2001:db8::2", "daily": "2001:db8:0:1::1"}
    replies = [as_ann.post("/games/", {"mode": mode}, REMOTE_ADDR=ip) for mode, ip in tries.items()]
    assert [reply.status_code for reply in replies] == [302, 429, 302]
