import re
from datetime import timedelta
from random import Random

import pytest

from games.models import Game, Mistake, Review
from games.presenters.reasons import why
from games.queries.practice import puzzle_for
from games.rules import CLASSIC, Action, Kind
from games.services import play
from tests.factories import abandon, finished, play_on, start
from tests.pages import HTMX, text, url
from tests.reference import REFERENCE
from tests.solver.test_values import position
from tests.strategies import at_random, best

LEAD = r"averages (\d+)\. The dice gave you ([+−]\d+)\. Your choices cost (\d+)\. You scored (\d+)"


@pytest.mark.parametrize("mode", ["traditional", "two_player", "classic", "daily"])
def test_the_review_adds_up_on_the_page_and_in_json(clock, ann, as_ann, mode):
    game = finished(ann, mode, at_random(Random(5)))
    totals = [total for total in (game.score, game.rival_score) if total is not None]
    seats = as_ann.get(url(game, "review.json")).json()["seats"]
    assert [seat["expected"] + seat["luck"] - seat["cost"] for seat in seats] == pytest.approx(
        totals
    )
    assert game.review.cost == pytest.approx(sum(each["cost"] for each in seats[0]["decisions"]))

    page = text(as_ann.get(url(game, "review/")))
    leads = [[int(n.replace("−", "-")) for n in lead] for lead in re.findall(LEAD, page)]
    assert [average + luck - cost for average, luck, cost, _ in leads] == totals
    assert page.count("Best was") == 3 * len(totals)
    assert ("not the chance of winning" in page) == (mode == "two_player")

    _, luck, cost, _ = re.search(LEAD, page).groups()
    assert f"Luck {luck}, cost {cost}" in text(as_ann.get("/history/"))
    for linking_page in (url(game), "/history/"):
        assert url(game, "review/") in as_ann.get(linking_page).text


@pytest.mark.parametrize(
    ("mode", "card"),
    [("traditional", "traditional"), ("two_player", "traditional"), ("classic", "classic")],
)
def test_luck_is_what_the_rolls_added_to_the_reference_average(ann, as_ann, mode, card):
    """The page's sum holds for any luck, so each figure is checked against one from outside it."""
    average = REFERENCE["optimal_expected_score"][card]["whole_game"]
    game = finished(ann, mode, at_random(Random(5)))
    seats = as_ann.get(url(game, "review.json")).json()["seats"]
    page = text(as_ann.get(url(game, "review/"))).replace("−", "-")
    lucks, rolls = [], []
    for seat, lead in zip(seats, re.findall(LEAD.replace("−", "-"), page), strict=True):
        lucks.append(seat["score"] - average + seat["cost"])
        assert seat["luck"] == pytest.approx(lucks[-1])
        assert (int(lead[0]), int(lead[2])) == (round(average), round(seat["cost"]))
        assert int(lead[1]) == pytest.approx(lucks[-1], abs=1)
        heading_for = average
        for each in seat["decisions"]:
            rolls.append(each["expected_final"] + each["cost"] - heading_for)
            heading_for = each["expected_final"]

    assert Review.objects.get().luck == pytest.approx(lucks[0])
    in_json = [each["luck"] for seat in seats for each in seat["decisions"]]
    assert in_json == pytest.approx(rolls, abs=1e-6)
    on_page = map(float, re.findall(r"This roll’s luck: ([+-]?\d+\.\d)", page))
    assert list(on_page) == pytest.approx(rolls, abs=0.051)


def test_a_flawless_game_says_so(ann, as_ann):
    page = text(as_ann.get(url(finished(ann, choose=best), "review/")))
    assert "Your choices cost 0." in page
    assert "No choice cost you anything" in page


def test_open_abandoned_and_rush_games_have_no_review(clock, ann, as_ann):
    games = [abandon(start(ann, roll=True)), start(ann, roll=True), start(ann, "rush")]
    clock.shift(timedelta(minutes=2))
    for game in games:
        assert as_ann.get(url(game, "review/")).status_code == 404
        assert as_ann.get(url(game, "review.json")).status_code == 404


def test_the_reason_for_a_hold_gives_the_chance_of_the_pattern():
    here = position(CLASSIC, ["large_straight"], (2, 3, 4, 5, 5), 1)
    assert why(here, here.reroll((0, 1, 2))) == (
        "Holding 2, 3, 4, 5 ends in Large straight 33% of the time, for about 40. "
        "Holding 2, 3, 4 ends in Large straight 11% of the time, for about 40. "
        "The turn averages 13.3 points against 4.4."
    )


def test_no_reason_speaks_of_the_chance_of_making_chance():
    here = position(CLASSIC, ["chance"], (6, 6, 5, 1, 1), 1)
    assert why(here, here.reroll(())) == (
        "Holding 5, 6, 6 beats rerolling all five. The turn averages 24.0 points against 17.5."
    )


def test_the_reason_for_a_commit_gives_what_each_category_is_worth_later():
    here = position(CLASSIC, ["ones", "chance"], (1, 1, 2, 3, 5), 0)
    reason = why(here, here.commit(CLASSIC.category("chance")))
    ones, chance = map(float, re.findall(r"loses (\d+\.\d)", reason))
    # With one category left, Chance averages 23.33 and Ones 2.11.
    assert chance - ones == pytest.approx((2 + 23.33) - (12 + 2.11), abs=0.1)


def fields_for(mistake, option):
    move = {"category": option.category.key} if option.category else {"hold": option.hold}
    return {"step": puzzle_for(mistake).state.step, **move}


@pytest.mark.parametrize("mode", ["classic", "two_player"])
def test_practice_offers_the_costliest_first_and_retires_the_solved(ann, as_ann, mode):
    finished(ann, mode, at_random(Random(2)))
    worst, second, third = Mistake.objects.order_by("-cost")
    page = as_ann.get("/practice/", follow=True)
    assert page.redirect_chain[-1][0] == f"/practice/{worst.pk}/"
    assert "Best was" not in text(page)

    again = fields_for(worst, puzzle_for(worst).decision.chosen)
    answer = text(as_ann.post(f"/practice/{worst.pk}/", again))
    assert f"that costs {worst.cost:.1f}" in answer
    assert "Best was" in answer

    for mistake in (second, third, worst):
        page = as_ann.get("/practice/").url
        assert page == f"/practice/{mistake.pk}/"
        right = fields_for(mistake, puzzle_for(mistake).decision.position.best)
        assert "That is the best play" in text(as_ann.post(page, right))
    assert "All solved" in text(as_ann.get("/practice/"))


def test_an_illegal_try_is_refused_and_not_counted(ann, as_ann):
    finished(ann)
    mistake = Mistake.objects.first()
    fields = {"step": puzzle_for(mistake).state.step, "hold": [0, 1, 2, 3, 4]}
    assert as_ann.post(f"/practice/{mistake.pk}/", fields).status_code == 422
    assert not Mistake.objects.filter(tries__gt=0).exists()


def test_replays_and_coached_games_add_no_practice(clock, ann):
    abandon(start(ann, "daily"))
    finished(ann, "daily")
    coached = start(ann, roll=True)
    play.act(coached, Action(Kind.HINT))
    assert play_on(coached).review.cost > 10
    assert not Mistake.objects.exists()


def test_a_hint_warns_first_and_then_marks_the_game_for_good(ann, as_ann):
    game = start(ann, roll=True)
    assert "marks this game as coached" in text(as_ann.post(url(game, "hint/ask/")))
    assert not Game.objects.get().coached

    hinted = text(as_ann.post(url(game, "hint/"), {"step": 1}, headers=HTMX))
    assert re.search(r"Hold 6, 6 22\d\.\d", hinted)
    assert game.moves.filter(kind="hint").count() == 1
    as_ann.post(url(game, "roll/"), {"step": 1})
    later = text(as_ann.get(url(game)))
    assert "Coached" in later
    assert "Best options" not in later
    assert "Coached" in text(as_ann.get("/history/"))
