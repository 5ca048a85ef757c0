"""The result sheet, in every way that a game can end."""

import re
from datetime import timedelta
from random import Random

import pytest
from django.utils.html import strip_tags

from games import moves
from games.core.log import state_of
from games.models import Game, Move
from games.review.verdicts import verdict_on
from games.rules import CLASSIC, Action, Kind
from games.web import visitors
from tests.factories import abandon, finished, play_on, start
from tests.pages import HTMX, count_queries, text, url
from tests.strategies import at_random, best, in_order, open_categories

pytestmark = pytest.mark.usefixtures("clock")
MINUTE = timedelta(minutes=1)


def sheet(response):
    [html] = re.findall(r'<section id="result".*?</section>', response.text, re.DOTALL)
    return " ".join(strip_tags(html).split())


def last_move(client, game, choose=in_order, **options):
    mode = game.mode_rules
    play_on(game, choose, turns=mode.rounds * mode.seats - 1)
    while (action := choose(state_of(game))).kind is Kind.ROLL:
        moves.act(game, action)
    state = state_of(game)
    fields = {"step": state.step, "category": open_categories(state)[0], "confirm": 1}
    return client.post(url(game, "score/"), fields, **options)


def only_seat(seat):
    return lambda state: (best if state.seat == seat else in_order)(state)


def test_a_first_game_is_no_new_best_even_once_a_worse_one_follows(ann, as_ann):
    game = start(ann)
    at_the_end = sheet(last_move(as_ann, game, best, headers=HTMX))
    assert at_the_end.startswith("You scored 198: Superb play, poor dice 5 new trophies Skill")
    assert "Best turn Large straight 40 Now try to beat it." in at_the_end
    finished(ann)
    assert sheet(as_ann.get(url(game))).endswith(at_the_end.replace(" 5 new trophies", ""))


def test_a_new_best_is_cheered_as_it_ends_and_only_noted_later(ann, as_ann):
    earlier, game = finished(ann).score, start(ann)
    reply = last_move(as_ann, game, best, headers=HTMX)
    assert reply.context["cheer"] == "New best!"
    assert "New best" in sheet(reply)
    assert f"Previous best {earlier} beaten by {198 - earlier}" in sheet(reply)
    visit = as_ann.get(url(game))
    assert "New best" not in visit.text
    assert "Your best at the time." in text(visit)


def test_a_plain_forms_redirect_is_cheered_once(ann, as_ann):
    other, game = finished(ann), start(ann)
    assert last_move(as_ann, game, best).url == url(game)
    assert not as_ann.get(url(other)).context["result"]["just_ended"]
    assert as_ann.get(url(game)).context["cheer"] == "New best!"
    assert "New best" not in as_ann.get(url(game)).text


def test_a_lost_reply_is_still_news_but_not_to_a_tab_woken_later(clock, ann, as_ann):
    finished(ann)
    game = finished(ann, choose=best)
    assert "New best" in sheet(as_ann.get(url(game), headers=HTMX))
    clock.shift(2 * MINUTE)
    assert "New best" not in as_ann.get(url(game), headers=HTMX).text


def test_equalling_the_best_is_not_beating_it(ann, as_ann):
    low = finished(ann).score
    finished(ann, choose=best)
    shown = sheet(last_move(as_ann, start(ann), best, headers=HTMX))
    average = round((low + 198) / 2)
    assert "Previous best 198 matched" in shown
    assert f"Previous average {average} beaten by {198 - average}" in shown


def test_games_are_earlier_by_their_end_and_only_the_modes_finished_ones_count(
    clock, ann, bob, as_ann
):
    begun_first = start(bob)
    high = finished(ann, choose=best)
    Game.objects.filter(pk=begun_first.pk).update(player=high.player)  # as a sign-in would
    finished(bob, choose=best)
    finished(ann, "traditional")
    clock.shift(MINUTE)
    gap = 198 - play_on(begun_first).score
    abandon(start(ann))
    shown = sheet(as_ann.get(url(begun_first)))
    assert f"Previous best 198 missed by {gap} Previous average 198 missed by {gap}" in shown
    assert "Now try to beat it" in sheet(as_ann.get(url(high)))


def test_a_coached_game_is_averaged_but_neither_is_a_best_nor_sets_one(ann, as_ann):
    game = start(ann, roll=True)
    moves.act(game, Action(Kind.HINT))
    assert "with hints can’t be your best" in sheet(last_move(as_ann, game, best, headers=HTMX))
    shown = sheet(last_move(as_ann, start(ann), headers=HTMX))
    assert "Previous average 198" in shown
    assert "Previous best" not in shown


def test_an_abandoned_game_is_compared_with_nothing(ann, as_ann):
    finished(ann)
    game = abandon(play_on(start(ann), best, turns=12))
    expected = f"Quit at {game.score} This won’t affect your best or average. Play"
    assert expected in sheet(as_ann.get(url(game), headers=HTMX))


@pytest.mark.parametrize("route", ["", "bank/"])
def test_a_rush_that_runs_out_is_cheered_whether_asked_about_or_moved_in(clock, ann, as_ann, route):
    start(ann, "rush")
    clock.shift(MINUTE)
    game = play_on(start(ann, "rush"), turns=2)
    clock.shift(MINUTE)
    if route:
        reply = as_ann.post(url(game, route), {"step": 4})
    else:
        reply = as_ann.get(url(game), headers=HTMX)
    assert f"Time! You scored {game.score} New best" in sheet(reply)
    assert "New best" not in as_ann.get(url(game)).text


@pytest.mark.parametrize("cheer", ["New best!", ""])
def test_a_best_among_seats_is_named_and_cheered_only_for_a_winner(ann, as_ann, cheer):
    earlier = finished(ann, "two_player", names=["Ann", "Bob"])
    Game.objects.filter(pk=earlier.pk).update(score=1)
    game = start(ann, "two_player", names=["Ann", "Bob"])
    reply = last_move(as_ann, game, only_seat(0 if cheer else 1), headers=HTMX)
    assert ("Ann wins" if cheer else "Bob wins") in sheet(reply)
    assert "New best for Ann" in sheet(reply)
    assert "Ann Previous best 1 " in text(reply)
    assert reply.context["cheer"] == cheer


def test_the_verdict_skill_and_luck_are_the_reviews_own(ann, as_ann):
    game = finished(ann, choose=at_random(Random(5)))
    result, review = (as_ann.get(url(game, route)).text for route in ("", "review/"))
    for figure in (r"\w[\w ]+, [\w ]+ dice", r'id="skill"[^<]+', r'id="luck"[^>]+'):
        assert re.search(figure, result)[0] == re.search(figure, review)[0]


@pytest.mark.parametrize(
    ("score", "cost", "words", "clovers"),
    [
        (165, 0, "Superb play, awful dice", 1),
        (185, 15, "Good play, poor dice", 2),
        (200, 30, "Solid play, average dice", 3),
        (200, 54, "Still learning, lucky dice", 4),
        (165, 140, "Still learning, very lucky dice", 5),
    ],
)
def test_a_verdict_follows_from_skill_and_luck(score, cost, words, clovers):
    verdict = verdict_on(CLASSIC, score, cost)
    assert (verdict.words, sum(verdict.clovers)) == (words, clovers)
    assert verdict.skill == (100 - cost if cost <= 60 else None)


def test_a_replay_is_set_against_the_first_attempt_and_leads_to_the_board(ann, as_ann):
    first = finished(ann, "daily").score
    reply = last_move(as_ann, start(ann, "daily"), best, headers=HTMX)
    assert "You scored 198: Tied with best play" in sheet(reply)
    assert f"First attempt {first} beaten by {198 - first}" in text(reply)
    assert "See the leaderboard" in text(reply)
    assert "New best" not in reply.text


@pytest.mark.parametrize("mode", ["classic", "two_player"])
def test_a_finished_game_with_a_damaged_log_keeps_its_score_and_says_so(ann, as_ann, mode):
    game = finished(ann, mode)
    Move.objects.filter(game=game, sequence__gt=10).delete()
    shown = sheet(as_ann.get(url(game)))
    assert f"scored {game.score}:" in shown
    assert "the card and turns may be incomplete" in shown
    assert "Review" not in shown


def test_the_sheet_makes_no_more_queries_after_many_games(ann, as_ann):
    games = [finished(ann) for _ in range(2)]
    few = count_queries(lambda: as_ann.get(url(games[1])))
    games += [finished(ann) for _ in range(3)]
    assert count_queries(lambda: as_ann.get(url(games[-1]))) == few <= 20


def test_a_game_without_cookies_is_not_called_a_first_and_its_links_keep_the_token(db, client):
    game = start(visitors.guest_with_token("a-token"), "daily")
    response = client.get(url(play_on(game), "?token=a-token"))
    assert "Now try to beat it" not in sheet(response)
    assert "Allow cookies" in text(response)
    assert all("token=a-token" in step.url for step in response.context["result"]["steps"])


def test_middling_luck_is_called_average():
    assert [verdict_on(CLASSIC, score, 0).luck for score in (150, 228, 330)] == [
        "Unluckier than 9 in 10 games.",
        "About average luck.",
        "Luckier than 9 in 10 games.",
    ]
