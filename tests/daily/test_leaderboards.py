import time as system_time
from datetime import UTC, date, datetime, timedelta

import pytest
from django.test import Client

from games.accounts.merge import merge_into_account
from games.daily.audit import audit_leaderboards
from games.models import Game, Removal
from games.moderation import removals
from tests.factories import UserFactory, abandon, finished, play_on, start
from tests.pages import count_queries, text, url
from tests.strategies import best

pytestmark = pytest.mark.usefixtures("clock")
PAR, PLAIN = 198, 32  # what `best` and the default strategy score on 2026-12-25


@pytest.fixture(autouse=True)
def standings_stay_true(db):
    yield
    assert list(audit_leaderboards(None, False, list)) == []


def boards(day="2026-12-25", page=1):
    board = Client().get(f"/daily/{day}/board.json?page={page}").json()
    return [
        [tuple(row.values()) for row in board[name]] for name in ("first_attempts", "best_attempts")
    ]


def utc(day, hour, minute=0, second=0):
    return datetime(2026, 12, day, hour, minute, second, tzinfo=UTC)


def test_first_and_best_attempts_rank_apart_and_ties_share(ann, bob, client):
    finished(ann, "daily")
    finished(ann, "daily", best)
    finished(bob, "daily", best)
    finished(UserFactory(username="Cy"), "daily")
    assert boards() == [
        [(1, "Bob", PAR), (2, "Ann", PLAIN), (2, "Cy", PLAIN)],
        [(1, "Ann", PAR, 2), (1, "Bob", PAR, 1), (3, "Cy", PLAIN, 1)],
    ]
    board = client.get("/daily/2026-12-25/board.json").json()
    assert (board["date"], board["par"], board["perfect"]) == ("2026-12-25", 198, 299)


def test_an_abandoned_first_attempt_leaves_none(ann, as_ann):
    abandon(start(ann, "daily"))
    finished(ann, "daily", best)
    assert boards() == [[], [(1, "Ann", PAR, 2)]]
    assert "You quit your first attempt" in text(as_ann.get("/daily/"))


@pytest.fixture(params=["UTC", "Pacific/Kiritimati", "America/Los_Angeles"])
def any_server_zone(request, settings):
    settings.TIME_ZONE = request.param
    system_time.tzset()


@pytest.mark.usefixtures("any_server_zone")
def test_a_game_finished_after_midnight_keeps_its_day(clock, ann, as_ann):
    clock.move_to(utc(25, 23, 59).timestamp())
    game = start(ann, "daily", roll=True)
    clock.move_to(utc(26, 0, 1).timestamp())
    assert "26 Dec · First attempt" in text(as_ann.get("/?daily=1"))
    play_on(game, best)
    assert boards()[0] == [(1, "Ann", PAR)]
    today = start(ann, "daily")
    assert (today.seed, today.is_replay) == ("2026-12-26", False)


def test_the_day_closes_at_one(clock, ann, bob, client_of):
    just_in_time, too_late = start(ann, "daily"), start(bob, "daily")
    clock.move_to(utc(26, 0, 30))
    finished(UserFactory(), "daily", day=date(2026, 12, 25))
    clock.move_to(utc(26, 0, 59, 59))
    play_on(just_in_time)
    clock.move_to(utc(26, 1, 0, 1))
    assert "Unranked" in text(client_of(bob).get(url(too_late)))
    play_on(too_late)
    assert "so it isn’t ranked" in text(client_of(bob).get("/daily/2026-12-25/"))
    assert boards() == [[(1, "Ann", PLAIN)], [(1, "Ann", PLAIN, 1)]]


def test_a_guest_sees_where_they_would_stand_and_takes_it_by_signing_in(ann, bob, guest, as_guest):
    finished(ann, "daily", best)
    finished(guest, "daily")
    assert f"Your score {PLAIN} Place if ranked 2nd of 2" in text(as_guest.get("/daily/"))
    assert len(boards()[0]) == 1
    merge_into_account(bob, guest.guest_key)
    assert boards()[0] == [(1, "Ann", PAR), (2, "Bob", PLAIN)]


def test_in_a_merge_the_attempt_that_was_started_first_stands(clock, ann, guest):
    finished(ann, "daily")
    clock.shift(60)
    finished(guest, "daily", best)
    merge_into_account(ann, guest.guest_key)
    assert boards() == [[(1, "Ann", PLAIN)], [(1, "Ann", PAR, 2)]]


@pytest.mark.parametrize("account_played", [True, False])
def test_a_merge_does_not_change_a_closed_day(clock, ann, guest, account_played):
    finished(guest, "daily", best)
    if account_played:
        finished(ann, "daily")
    clock.move_to(utc(26, 1))
    before = boards()
    merge_into_account(ann, guest.guest_key)
    assert boards() == before


def test_an_account_can_opt_out_and_back_in(ann, as_ann):
    finished(ann, "daily")
    as_ann.post("/accounts/listing/", {"listed": 0})
    assert boards() == [[], []]
    assert "Place if ranked 1st of 1" in text(as_ann.get("/daily/"))
    as_ann.post("/accounts/listing/", {"listed": 1})
    assert boards()[0] == [(1, "Ann", PLAIN)]


def test_removing_a_first_attempt_never_promotes_a_replay(ann, as_ann, reviewer):
    first = finished(ann, "daily", best)
    finished(ann, "daily")
    before, games = boards(), list(Game.objects.order_by("pk").values())
    removals.remove_result(first, reviewer, "Rehearsed <b>")
    assert boards() == [[], [(1, "Ann", PLAIN, 2)]]
    assert list(Game.objects.order_by("pk").values()) == games
    for page in (url(first), "/daily/", "/accounts/"):
        assert "Rehearsed &lt;b&gt;" in as_ann.get(page).text
    removals.undo(Removal.objects.get(), reviewer, "My mistake")
    assert boards() == before


def test_a_hidden_player_stays_hidden_whatever_they_do(ann, as_ann, reviewer):
    removals.hide_player(finished(ann, "daily").player, reviewer, "Offensive name")
    as_ann.post("/accounts/listing/", {"listed": 1})
    finished(ann, "daily", best)
    assert boards() == [[], []]
    assert "an admin hid you" in text(as_ann.get("/daily/"))
    removals.undo(Removal.objects.get(), reviewer, "Renamed")
    assert boards()[1] == [(1, "Ann", PAR, 2)]


def test_the_streak_counts_days_and_nothing_else(clock, ann, as_ann):
    def streak():
        return as_ann.get("/daily/").context["month"]["streak"]

    for _ in range(3):
        clock.shift(timedelta(days=1))
        finished(ann, "daily")
    finished(ann, "daily")
    finished(ann, "daily", day=date(2026, 12, 25))
    assert streak() == 3
    clock.shift(timedelta(days=1))
    assert streak() == 3
    clock.shift(timedelta(days=1))
    finished(ann, "daily")
    assert streak() == 1


def test_boards_are_paged_and_show_a_far_down_viewer_their_place(ann, as_ann, monkeypatch):
    monkeypatch.setattr("games.daily.leaderboards.PAGE_SIZE", 2)
    for name in "XYZ":
        finished(UserFactory(username=name), "daily", best)
    finished(ann, "daily")
    assert boards(page=2)[0] == [(1, "Z", PAR), (4, "Ann", PLAIN)]
    assert boards(page=3) == [[], []]
    assert f"Your score {PLAIN} Place 4th of 4" in text(as_ann.get("/daily/"))


@pytest.mark.parametrize("day", ["2026-12-26", "2025-12-31", "2026-02-30", "9999-12-31", "soon"])
def test_a_future_or_impossible_date_is_a_clear_404(client, day):
    for page in (f"/daily/{day}/", f"/daily/{day}/board.json", f"/?daily=1&date={day}"):
        response = client.get(page)
        assert response.status_code == 404
        assert "date" in text(response)


def test_the_perfect_game_and_the_field_show_once_the_day_has_closed(
    clock, ann, bob, client, reviewer
):
    finished(ann, "daily", best)
    plain = finished(bob, "daily")
    clock.move_to(utc(26, 0, 59))
    assert "The perfect game" not in text(client.get("/daily/2026-12-25/"))
    clock.move_to(utc(26, 1))
    turns = client.get("/daily/2026-12-25/").context["turns"]
    assert turns[-1]["total"] == 299
    assert dict(turns[0]["keeps"]) == {"Hold 6, 6": 0.5, "Score right away": 0.5}
    assert sum(turn["average"] for turn in turns) == (PAR + PLAIN) / 2
    removals.remove_result(plain, reviewer, "A test")
    assert sum(turn["average"] for turn in client.get("/daily/2026-12-25/").context["turns"]) == PAR


@pytest.mark.parametrize("page", ["/daily/", "/daily/2026-12-25/board.json"])
def test_queries_do_not_grow_with_entrants(ann, as_ann, page):
    finished(ann, "daily")
    few = count_queries(lambda: as_ann.get(page))
    for user in UserFactory.create_batch(5):
        finished(user, "daily")
    assert count_queries(lambda: as_ann.get(page)) == few
