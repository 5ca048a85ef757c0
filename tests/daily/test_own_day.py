"""The player's day: the result, the board around them, and the hour after midnight."""

import re
from datetime import date, timedelta

import pytest
from django.test import Client

from games.accounts import services as account_services
from games.models import Game, Player, Standing, User
from games.moderation import removals
from tests.clubs.helpers import club_of
from tests.daily.test_leaderboards import PAR, PLAIN, utc
from tests.factories import abandon, finished, play_on, start
from tests.pages import HTMX, count_queries, text, url
from tests.strategies import best

pytestmark = pytest.mark.usefixtures("clock")
DAY = date(2026, 12, 25)


def field(scores):
    names = [f"rival{number}" for number in range(len(scores))]
    users = User.objects.bulk_create(User(username=name, folded_username=name) for name in names)
    rivals = Player.objects.bulk_create(Player(user=user) for user in users)
    Standing.objects.bulk_create(
        Standing(date=DAY, player=rival, shown=True, first_score=n, best_score=n, tries=1)
        for rival, n in zip(rivals, scores, strict=True)
    )


def test_the_result_leads_with_the_place_the_streak_and_the_next(clock, ann, as_ann):
    clock.shift(timedelta(days=-1))
    finished(ann, "daily")
    clock.shift(timedelta(days=1))
    field([250, 200, *[100] * 13])
    page = text(as_ann.get(url(finished(ann, "daily", best))))
    assert f"You scored {PAR}: Superb play, poor dice" in page
    assert "Place 3rd of 16 Day streak 2 Share Play Classic" in page
    assert "Next Daily in 12h 00m, at 00:00 UTC" in page


def test_a_guest_sees_where_it_would_stand(guest, as_guest):
    field([250, 10])
    page = text(as_guest.get(url(finished(guest, "daily"))))
    assert "Place if ranked 2nd of 3 Guests aren’t ranked." in page


def test_the_shared_text_grades_each_turn_and_gives_away_no_dice(ann, bob, as_ann, client_of):
    flawless = as_ann.get(url(finished(ann, "daily", best))).context["result"]["share"]
    assert flawless.splitlines() == [
        "Yacht Dice Daily, 25 December 2026",
        f"{PAR} points, 1st of 1",
        "🟩" * 13,
        "http://testserver/daily/2026-12-25/",
    ]
    game, as_bob = finished(bob, "daily"), client_of(bob)
    squares = as_bob.get(url(game)).context["result"]["share"].splitlines()[2]
    decisions = as_bob.get(url(game, "review.json")).json()["seats"][0]["decisions"]
    by_grade = {"slip": "🟡", "mistake": "🔶", "blunder": "🔻"}  # one decision in each of its turns
    assert squares == "".join(by_grade.get(each["grade"], "🟩") for each in decisions)
    assert len(set(squares)) > 1
    assert "2026 (Replay)\n" in as_bob.get(url(finished(bob, "daily"))).context["result"]["share"]


def test_a_daily_already_played_opens_on_its_result(ann, as_ann):
    first = finished(ann, "daily")
    finished(ann, "daily", best)
    for path in ("/?daily=1", "/"):
        assert as_ann.get(path).context["game"] == first
    steps = {step.label: step.url for step in as_ann.get("/").context["result"]["steps"]}
    assert as_ann.get(steps["Replay"]).context["game"] is None
    assert as_ann.get("/?daily=1").context["game"] == first
    replay = start(ann, "daily")
    assert as_ann.get("/?daily=1").context["game"] == replay


@pytest.mark.parametrize("path", ["/", "/?daily=1", "/daily/2026-12-25/", "/rules/"])
def test_links_unfurl_with_a_title_a_description_and_an_image(db, client, path):
    tags = dict(re.findall(r'property="og:(\w+)" content="([^"]+)"', client.get(path).text))
    assert "Yacht Dice" in tags["title"]
    assert len(tags["description"]) > 20
    assert tags["image"] == "http://testserver/static/games/icons/preview-1200.png"


def ranks(response):
    table = response.context["listing"]
    return [[place.rank for place in table[part]] for part in ("places", "nearby")]


def test_a_long_board_opens_on_the_top_and_the_places_around_the_viewer(ann, as_ann):
    field([*range(100, 160), 10, 9, 8])
    assert ranks(as_ann.get("/daily/")) == [[*range(1, 11)], []]
    finished(ann, "daily")
    assert ranks(as_ann.get("/daily/")) == [[1, 2, 3, 4, 5], [59, 60, 61, 62, 63]]
    assert "Place 61st of 64 Day streak 1" in text(as_ann.get("/daily/"))
    assert ranks(as_ann.get("/daily/?page=2")) == [[*range(51, 65)], []]
    finished(ann, "daily", best)
    assert f"Your best {PAR} Place 1st of 64" in text(as_ann.get("/daily/?board= Best"))
    assert as_ann.get("/daily/?board=worst").status_code == 400


def test_the_days_before_and_after_are_one_tap_away_where_they_exist(db, client):
    def steps(day):
        return re.findall(r'rel="(prev|next)" href="/daily/([\d-]+)', client.get(day).text)

    assert steps("/daily/") == [("prev", "2026-12-24")]
    assert steps("/daily/2026-01-01/") == [("next", "2026-01-02")]


def test_best_plays_turns_show_only_once_the_first_attempt_has_ended(ann, bob, as_ann, client_of):
    path = "/daily/2026-12-25/compare/"
    assert as_ann.get(path).status_code == 404
    game = play_on(start(ann, "daily"), turns=12)
    assert as_ann.get(path).status_code == 404
    play_on(game)
    page = text(as_ann.get(path))
    assert f"{PAR - PLAIN} behind best play" in page
    assert "Your choices first differed in round 1." in page
    abandon(play_on(start(bob, "daily"), turns=2))
    assert text(client_of(bob).get(path)).count("Not played") == 11


@pytest.fixture
def left_at_ten_to_midnight(clock, ann):
    for day in (23, 24):
        clock.move_to(utc(day, 0))  # too early for the 25th to be bridged
        finished(ann, "daily")
    clock.move_to(utc(25, 23, 50))
    game = play_on(start(ann, "daily"), turns=3)
    clock.move_to(utc(26, 0, 5))
    return game


@pytest.mark.parametrize("path", ["/", "/?daily=1", "/?mode=rush", "/daily/"])
def test_yesterdays_game_is_offered_until_it_closes(clock, left_at_ten_to_midnight, as_ann, path):
    offer = "Finish the 25 Dec Daily by 01:00 UTC and it still counts. That keeps your 2-day streak"
    response = as_ann.get(path)
    assert offer in text(response)
    assert f'<a href="{url(left_at_ten_to_midnight)}">' in response.text
    assert "to start a streak" not in text(response)
    clock.move_to(utc(26, 1))
    assert "still counts" not in text(as_ann.get(path))


def test_the_streak_lasts_while_yesterday_can_be_saved(clock, left_at_ten_to_midnight, ann, as_ann):
    finished(ann, "daily")
    assert as_ann.get("/daily/").context["month"]["streak"] == 3
    clock.move_to(utc(26, 1, 0, 30))
    page = as_ann.get("/daily/")
    assert page.context["month"]["streak"] == 1
    assert 'class="unfinished">25 ' in page.text


def test_finishing_after_midnight_leads_to_the_new_daily(left_at_ten_to_midnight, as_ann):
    response = as_ann.get(url(play_on(left_at_ten_to_midnight)))
    assert "Day streak 3" in text(response)
    assert "Next Daily in" not in text(response)
    steps = {step.id: step.url for step in response.context["result"]["steps"]}
    assert as_ann.get(steps["play-again"]).context["board"].day == date(2026, 12, 26)


def test_a_move_after_the_day_closed_says_unranked(clock, left_at_ten_to_midnight, as_ann):
    roll = url(left_at_ten_to_midnight, "roll/")
    assert "First attempt" in text(as_ann.post(roll, {"step": 6}, headers=HTMX))
    clock.move_to(utc(26, 1, 0, 30))
    page = text(as_ann.post(roll, {"step": 7}, headers=HTMX))
    assert ("Unranked" in page, "First attempt" in page) == (True, False)


def test_late_and_archive_games_each_say_why(clock, left_at_ten_to_midnight, ann, as_ann):
    clock.move_to(utc(26, 2))
    reasons = {
        play_on(left_at_ten_to_midnight): "You finished after the day closed",
        finished(ann, "daily", day=date(2026, 3, 1)): "You played this one late",
    }
    for game, reason in reasons.items():
        for path in (url(game), f"/daily/{game.date}/"):
            assert f"{reason}, so it isn’t ranked." in text(as_ann.get(path))


def test_nobody_is_told_to_do_what_they_have_done(ann, as_ann, reviewer):
    assert "Sign in and set the score" in text(Client().get("/daily/"))
    assert "Set the score" in text(as_ann.get("/daily/"))
    game = finished(ann, "daily")
    account_services.set_listed(ann, False)
    page = text(as_ann.get("/daily/"))
    assert ("stay off the" in page, "the score to beat" in page) == (True, False)
    field([40])
    assert '<rect class="own"' not in as_ann.get("/daily/").text
    account_services.set_listed(ann, True)
    assert '<rect class="own"' in as_ann.get("/daily/").text
    removals.remove_result(game, reviewer, "Rehearsed")
    assert '<rect class="own"' not in as_ann.get("/daily/").text
    assert "Place" not in text(as_ann.get(url(game)))


def test_a_game_without_cookies_is_never_called_a_first_attempt(db):
    client, ours = Client(), {"Origin": "http://testserver"}
    address = client.post("/games/", {"mode": "daily", "roll": 1}, headers=ours).url
    assert "first attempt" not in text(client.get(address)).lower().replace("first attempts", "")
    play_on(Game.objects.get())
    assert "2026 (Unranked)\n" in client.get(address).context["result"]["share"]


def test_a_results_queries_do_not_grow_with_the_field(ann, as_ann):
    game = finished(ann, "daily")
    few = count_queries(lambda: as_ann.get(url(game)))
    field(range(40))
    assert count_queries(lambda: as_ann.get(url(game))) == few


def test_a_tie_and_a_closed_day_are_said_so(clock, ann, as_ann, guest, as_guest):
    field([PLAIN])
    assert "Place Joint 1st of 2" in text(as_ann.get(url(finished(ann, "daily"))))
    game = finished(guest, "daily")
    clock.move_to(utc(26, 1))
    for path in (url(game), "/daily/2026-12-25/"):
        assert "Place if ranked Joint 1st of 3" in text(as_guest.get(path))


def test_no_rank_is_promised_after_an_abandoned_first_attempt(ann, as_ann):
    invitation = "The same dice for everyone."
    assert invitation in text(as_ann.get("/daily/"))
    abandon(start(ann, "daily"))
    page = text(as_ann.get("/daily/"))
    assert (invitation in page, "to rank" in page) == (False, False)


def square_of_the_day(client):
    return re.search(r'<a [^>]*aria-current="date">.*?</a>', client.get("/daily/").text)[0]


def test_an_unfinished_replay_does_not_hide_the_days_result(ann, as_ann):
    first, replay = finished(ann, "daily"), start(ann, "daily", roll=True)
    page = as_ann.get("/daily/").text
    assert f'href="{url(first)}">Your result' in page
    assert f'href="{url(replay)}">Resume' in page
    assert f"{first.score}</b>" in square_of_the_day(as_ann)


def test_the_calendar_strikes_out_a_score_only_if_it_was_removed(ann, as_ann, reviewer):
    first, replay = finished(ann, "daily"), finished(ann, "daily", best)
    removals.remove_result(replay, reviewer, "Rehearsed")
    assert "Taken off" not in square_of_the_day(as_ann)
    removals.remove_result(first, reviewer, "Rehearsed")
    assert "Taken off" in square_of_the_day(as_ann)


@pytest.mark.parametrize("is_listed", [True, False])
def test_a_tie_is_never_shown_as_an_outright_place(ann, bob, as_ann, is_listed):
    club = club_of(ann, bob)
    finished(bob, "daily")
    first, replay = finished(ann, "daily"), finished(ann, "daily")
    account_services.set_listed(ann, is_listed)
    tables = [f"/tables/2026-12/{query}" for query in ("", f"?club={club.uuid}")]
    for page in (url(first), url(replay), "/daily/", *tables):
        assert re.search("Joint 1st", text(as_ann.get(page)).partition("Family Joint")[0]), page


def test_a_deadline_names_its_day(clock, left_at_ten_to_midnight, as_ann):
    deadlines = re.findall(r"by ([^.]*?)01:00", text(as_ann.get("/daily/")))
    assert deadlines == ["", "27 Dec, "]  # the first is within the hour


def test_a_place_that_is_not_held_comes_with_its_reason(ann, as_ann, reviewer):
    game = finished(ann, "daily")
    account_services.set_listed(ann, False)
    assert re.search(
        "Place if ranked 1st.*You’ve chosen to stay off the leaderboards",
        text(as_ann.get(url(game))),
    )
    removals.hide_player(game.player, reviewer, "Two accounts")
    assert re.search("Place if ranked 1st.*An admin has hidden you", text(as_ann.get(url(game))))
