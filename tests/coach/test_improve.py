import html
import re
from datetime import timedelta
from io import StringIO
from random import Random
from statistics import fmean
from unittest.mock import patch

import pytest
from django.core.management import CommandError, call_command

from games import moves
from games.coach.habits import Findings
from games.coach.pages import improve_page
from games.models import Move, PracticeSet, Review
from games.rules import Action, Kind
from games.solver.habits import HABITS, HabitCost
from games.web.visitors import guest_with_token
from tests.factories import YACHT_SEED, abandon, finished, play_on, start
from tests.pages import count_queries, text, url
from tests.planted import PLANTED, player_with
from tests.strategies import ROLL, at_random, best, score


def with_habit(habit):
    return lambda state: player_with(PLANTED[habit])(state) if state.rolls else ROLL


def links(page, words):
    return [html.unescape(each) for each in re.findall(f'href="([^"]+)">{words}', page.text)]


def test_with_no_games_it_says_how_to_fill_it_and_offers_practice(client, db):
    page = client.get("/improve/")
    assert "Finish a game" in text(page)
    assert links(page, "Practise now") == ["/practice/sets/"]
    assert links(page, "Analysis") == ["/analyse/"]


def test_a_guests_habit_is_named_with_its_cost_advice_and_examples(guest, as_guest):
    choose = with_habit("stopping_early")
    games = [finished(guest, choose=choose, seed=seed) for seed in "abc"]
    cost = fmean(game.review.cost for game in games)
    page = as_guest.get("/improve/")
    assert f"Last 3 games {cost:.1f}" in text(page)
    assert f"Stopping too soon −{cost:.1f} points per game" in text(page)
    assert HABITS["stopping_early"].advice in text(page)
    assert f"Estimated skill {100 - cost:.0f}/100" in text(page)

    examples = page.context["leading"][0].examples
    assert len(examples) == 2
    assert float(examples[0].cost) >= float(examples[1].cost)
    for example, address in zip(examples, links(page, "Try this again"), strict=True):
        assert example.did.startswith("Score")
        step = re.search(r'name="step" value="(\d+)"', as_guest.get(address).text)[1]
        answer = as_guest.get(address, {"step": step, "hold": example.position.best.hold})
        assert example.best in text(answer)
        assert example.did in text(answer)
    for example, address in zip(examples, links(page, "Analyse<"), strict=True):
        assert f"dice={''.join(map(str, example.position.dice))}" in address
        assert example.best in text(as_guest.get(address))


def test_the_three_largest_lead_and_all_habits_add_up_to_the_cost(ann, as_ann):
    game = finished(ann, choose=at_random(Random(0)))
    page = as_ann.get("/improve/").context
    costs = [float(row.cost.lstrip("<")) for row in page["rows"]]
    assert costs == sorted(costs, reverse=True)
    assert sum(costs) == pytest.approx(game.review.cost, abs=0.05 * len(costs))
    assert [costly.habit for costly in page["leading"]] == [row.habit for row in page["rows"][:3]]


def test_the_drill_is_of_that_habit_on_the_card_where_it_cost_most(ann, as_ann):
    finished(ann, "traditional", with_habit("rolling_on"))
    finished(ann, "classic", best)
    form = as_ann.get("/improve/").text.split('action="/practice/sets/"')[1].split("</form>")[0]
    as_ann.post("/practice/sets/", dict(re.findall(r'name="(\w+)" value="(\w+)"', form)))
    assert PracticeSet.objects.values_list("card", "habit").get() == ("traditional", "rolling_on")


def test_best_play_has_no_habit(ann, as_ann):
    finished(ann, choose=best)
    page = text(as_ann.get("/improve/"))
    assert "You made the best choice every time." in page
    assert "Practise this" not in page


def test_only_own_finished_unaided_games_on_unknown_dice_count(ann, bob, as_ann, clock):
    finished(ann, "daily", best)
    finished(ann, "daily")
    finished(bob)
    abandon(play_on(start(ann), turns=3))
    coached = start(ann)
    for action in (ROLL, Action(Kind.HINT, confirmed=True)):
        moves.act(coached, action)
    play_on(coached)
    play_on(start(ann, "traditional"), turns=3)
    assert "You made the best choice every time" in text(as_ann.get("/improve/"))


def test_the_latest_games_stand_against_those_before_and_older_ones_drop_out(ann, as_ann, clock):
    games = []
    for seed in "abcde":
        games.append(finished(ann, seed=seed))
        clock.shift(60)
    Review.objects.update(habit_costs=None)  # as in older games
    with patch("games.coach.habits.WINDOW", 2), patch("games.stats.skill.WINDOW", 2):
        page = text(as_ann.get("/improve/"))
    costs = [game.review.cost for game in games]
    assert f"Last 2 games {fmean(costs[3:]):.1f}" in page
    assert f"The 2 games before {fmean(costs[1:3]):.1f}" in page
    assert Review.objects.exclude(habit_costs=None).count() == 2


def test_a_slip_of_the_finger_counts_but_is_not_the_first_example(ann, as_ann):
    game = start(ann, seed=YACHT_SEED)
    for action in (ROLL, score("large_straight")):
        moves.act(game, action)
    play_on(game, best)
    [costly] = as_ann.get("/improve/").context["leading"]
    assert [example.best for example in costly.examples] == ["Score 50 in Yacht"]
    for seed in "ab":
        finished(ann, choose=with_habit("passing_up"), seed=seed)
    costly = as_ann.get("/improve/").context["leading"][0]
    assert costly.habit.key == "passing_up"
    assert costly.examples[0].game != game


def test_a_game_is_filed_as_it_ends_and_more_games_then_need_no_more_queries(ann, as_ann):
    counts = []
    for seeds in ("ab", "cdef"):
        for seed in seeds:
            finished(ann, choose=with_habit("stopping_early"), seed=seed)
        with patch("games.coach.services.costs_by_habit", side_effect=AssertionError):
            counts.append(count_queries(lambda: as_ann.get("/improve/")))
    assert counts[0] == counts[1]


def test_a_damaged_log_spoils_no_other_game(ann, as_ann):
    filed, sound = finished(ann, seed="a"), finished(ann, seed="b")
    unfiled = finished(ann, seed="c")
    Review.objects.filter(game=unfiled).update(habit_costs=None)
    Move.objects.filter(game__in=[filed, unfiled], sequence=3).delete()
    page = as_ann.get("/improve/").context
    assert page["games"] == 3  # each has its review's cost
    assert {each.game for costly in page["leading"] for each in costly.examples} == {sound}


def test_the_audit_checks_the_stored_costs_and_repairs_them(ann, as_ann):
    def audit(*flags):
        call_command("audit", *flags, stdout=StringIO(), stderr=StringIO())

    finished(ann)
    before = text(as_ann.get("/improve/"))
    audit()
    Review.objects.update(habit_costs={"low_faces": {"99": 1.0}})
    assert as_ann.get("/improve/").status_code == 200
    with pytest.raises((CommandError, SystemExit)):
        audit()
    audit("--repair")
    assert text(as_ann.get("/improve/")) == before


@pytest.mark.parametrize(
    ("earlier", "said"),
    [
        ([25, 35] * 25, "Up from 70."),
        ([5, 15] * 25, "Down from 90."),
        ([14, 24] * 25, ""),
        ([60] * 3, ""),
        ([20] * 50, ""),
        ([], ""),
    ],
)
def test_a_change_is_called_a_trend_only_when_the_games_show_one(earlier, said):
    assert said == improve_page(Findings([15, 25] * 25, earlier, [], [], [], []))["trend"]


@pytest.mark.parametrize(
    ("second", "said"),
    [([1, 2] * 5, "clearly costs you the most"), ([9, 0] * 5, "cost you about the same")],
)
def test_it_says_whether_the_first_habit_is_clearly_the_largest(second, said):
    costs = [
        HabitCost(HABITS["low_faces"], [5] * 10, 10),
        HabitCost(HABITS["wrong_run"], second, 10),
    ]
    certainty = improve_page(Findings([10, 20] * 5, [], costs, [], [], []))["certainty"]
    assert "your skill is probably between 81 and 89" in certainty
    assert said in certainty


def test_a_guest_without_cookies_keeps_their_token_and_is_offered_no_drill(client, db):
    game = finished(guest_with_token("a-token"))
    page = client.get("/improve/", {"token": "a-token"})
    assert page.context["games"] == 1
    assert "Allow cookies to practise" in text(page)
    retry = links(page, "Try this again")[0]
    assert retry.startswith(game.get_absolute_url())
    assert client.get(retry).status_code == 200


def test_a_habit_that_costs_next_to_nothing_is_only_listed(ann, as_ann):
    finished(ann, choose=best)
    Review.objects.update(cost=0.04, habit_costs={"low_faces": {"0": 0.04}})
    page = text(as_ann.get("/improve/"))
    assert "None of your habits is costing you much." in page
    assert ("Practise this" in page, "Holding low numbers" in page) == (False, True)


def test_a_very_low_skill_is_put_in_words_on_every_page(clock, ann, as_ann):
    for _ in range(10):
        clock.shift(timedelta(days=4))
        game = finished(ann)
    as_ann.force_login(ann)
    assert as_ann.get("/stats/overview.json").json()["skill"] < 40
    for path in (url(game), url(game, "review/"), "/improve/", "/stats/"):
        page = text(as_ann.get(path))
        assert "Skill Warming up" in page
        assert not re.search(r"/100|probably between|points to Sailor", page)
    assert "Your next level is Sailor." in page
    assert "once a month’s skill reaches 40" in page
    Review.objects.update(cost=60)
    assert "Skill 40/100" in text(as_ann.get(url(game)))


@pytest.mark.parametrize(
    ("recent", "earlier", "said"), [(50, 95, "You’re getting better."), (95, 50, "")]
)
def test_a_trend_names_no_very_low_skill(recent, earlier, said):
    assert said == improve_page(Findings([recent] * 50, [earlier] * 50, [], [], [], []))["trend"]
