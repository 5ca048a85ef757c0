import html
import re
from datetime import timedelta
from random import Random

import pytest

from games import moves
from games.coach.queries import puzzle_for
from games.core.addresses import Addresses
from games.core.log import state_of
from games.lib.formatting import tenths
from games.models import Game, Mistake, Review
from games.rules import Action, Kind
from games.solver import Position
from games.web import charts, visitors
from games.web.words import describe
from tests.factories import abandon, finished, play_on, start
from tests.pages import HTMX, text, url
from tests.reference import REFERENCE
from tests.strategies import at_random, best, in_order

LEAD = r"Expected (\d+) Luck ([+−]\d+) Choices −?(\d+) Score (\d+)"


def each_seat(client, game, **query):
    seats = range(1, game.mode_rules.seats + 1)
    return [client.get(url(game, "review/"), {"seat": seat, **query}) for seat in seats]


@pytest.mark.parametrize("mode", ["traditional", "two_player", "classic", "daily"])
def test_the_review_adds_up_on_the_page_and_in_json(clock, ann, as_ann, mode):
    game = finished(ann, mode, at_random(Random(5)))
    totals = [total for total in (game.score, game.rival_score) if total is not None]
    seats = as_ann.get(url(game, "review.json")).json()["seats"]
    assert [seat["expected"] + seat["luck"] - seat["cost"] for seat in seats] == pytest.approx(
        totals
    )
    assert game.review.cost == pytest.approx(sum(each["cost"] for each in seats[0]["decisions"]))

    page = " ".join(map(text, each_seat(as_ann, game)))
    leads = [[int(n.replace("−", "-")) for n in lead] for lead in re.findall(LEAD, page)]
    assert [average + luck - cost for average, luck, cost, _ in leads] == totals
    assert page.count("on average You") == 2 * len(totals)
    assert ("not the chance of winning" in page) == (mode == "two_player")

    assert url(game, "review/") in as_ann.get(url(game)).text


@pytest.mark.parametrize(
    ("mode", "card"),
    [("traditional", "traditional"), ("two_player", "traditional"), ("classic", "classic")],
)
def test_luck_is_what_the_rolls_added_to_the_reference_average(ann, as_ann, mode, card):
    """The page's sum holds for any luck, so each figure is checked against one from outside it."""
    average = REFERENCE["optimal_expected_score"][card]["whole_game"]
    game = finished(ann, mode, at_random(Random(5)))
    seats = as_ann.get(url(game, "review.json")).json()["seats"]
    page = " ".join(map(text, each_seat(as_ann, game))).replace("−", "-")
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
    on_page = map(float, re.findall(r"Luck: ([+-]?\d+\.\d)", page))
    assert list(on_page) == pytest.approx(rolls, abs=0.051)


def test_a_flawless_game_says_so(ann, as_ann):
    page = text(as_ann.get(url(finished(ann, choose=best), "review/")))
    assert "Skill 100/100" in page
    assert "You made the best choice every time." in page


def test_open_abandoned_and_rush_games_have_no_review(clock, ann, as_ann):
    games = [abandon(start(ann, roll=True)), start(ann, roll=True), start(ann, "rush")]
    clock.shift(timedelta(minutes=2))
    for game in games:
        assert as_ann.get(url(game, "review/")).status_code == 404
        assert as_ann.get(url(game, "review.json")).status_code == 404


def test_every_decision_opens_on_the_analysis_board_with_the_same_figures(ann, as_ann):
    game = finished(ann, "two_player", at_random(Random(3)))
    seats = as_ann.get(url(game, "review.json")).json()["seats"]
    decisions = [each for seat in seats for each in seat["decisions"]]
    shown = [step for page in each_seat(as_ann, game) for step in steps(page)]
    for step, decision in zip(shown, decisions, strict=True):
        address = href(step, "Analyse").replace("/analyse/", "/analyse.json")
        best, *others = as_ann.get(address).json()["options"]
        assert best == decision["best"]
        gives_up = {
            meaning(each, decision): best["value"] - each["value"] for each in (best, *others)
        }
        assert gives_up[meaning(decision["chosen"], decision)] == pytest.approx(
            decision["cost"], abs=1e-8
        )


def meaning(option, decision):
    return option.get("score") or tuple(sorted(decision["dice"][die] for die in option["hold"]))


def steps(response):
    return response.text.split('<div class="step sheet medium" ')[1:]


def href(markup, words):
    return html.unescape(re.search(f'href="([^"]*)">{words}<', markup)[1])


def test_each_step_shows_the_card_as_it_stood(ann, as_ann):
    game = finished(ann)  # one roll a turn, down the card
    turns = as_ann.get(url(game, "record.json")).json()["turns"]
    shown = steps(as_ann.get(url(game, "review/")))
    assert len(shown) == 13
    for number, step in enumerate(shown):
        filled = re.findall(r"</s> <b>(\d+)</b>", step)
        assert filled == [str(turn["points"]) for turn in turns[:number]]
        assert step.count('<li class="open">') == 13 - number
    onward = [re.search('rel="next" href="(.*?)"', step)[1] for step in shown[:-1]]
    assert onward == [f"#step-0-{n}" for n in range(1, 13)]


def test_the_two_costliest_choices_lead_and_every_choice_is_folded(ann, as_ann):
    game = finished(ann, choose=at_random(Random(3)))
    [seat] = as_ann.get(url(game, "review.json")).json()["seats"]
    leading, folded = as_ann.get(url(game, "review/")).text.split('id="choices"')
    costs = sorted((each["cost"] for each in seat["decisions"]), reverse=True)
    assert re.findall(r'class="lost"><b>−([\d.]+)', leading) == [f"{c:.1f}" for c in costs[:2]]
    listed = re.findall(r'<li><a href="#step-0-(\d+)"', folded)
    assert list(map(int, listed)) == list(range(len(costs)))


@pytest.mark.parametrize("mode", ["classic", "two_player"])
def test_try_this_again_opens_that_very_position(db, client, mode):
    game = start(visitors.guest_with_token("a-token"), mode, roll=True)
    if mode == "classic":
        moves.act(game, Action(Kind.HINT))
    play_on(game, at_random(Random(3)))
    pages = "".join(page.text for page in each_seat(client, game, token="a-token"))
    articles = re.findall(r'<article class="sheet medium costly">.*?</article>', pages, re.DOTALL)
    assert len(articles) == 2 * game.mode_rules.seats
    for article in articles:
        state = client.get(href(article, "Try this again")).context["state"]
        assert Addresses(token="a-token").analysis(Position.of(state)) == href(article, "Analyse")


def test_a_shared_review_opens_the_analysis_board_but_not_the_game(ann, as_ann, client):
    game = finished(ann)
    page = client.get(as_ann.post(url(game, "share/")).url)
    assert {client.get(href(step, "Analyse")).status_code for step in steps(page)} == {200}
    assert str(game.uuid) not in page.text


def test_the_least_error_is_never_shown_as_free(ann, as_ann):
    def nearly_best(state):
        if not state.rolls:
            return best(state)
        here = Position.of(state)
        return next((o for o in here.options if 0 < here.cost(o) < 0.05), here.best).action

    page = text(as_ann.get(url(finished(ann, choose=nearly_best, seed="close"), "review/")))
    assert "Close · under 0.1" in page
    assert "Better by under 0.1" in page
    assert not re.search(r"(Close · |Better by )0\.0", page)


def fields_for(mistake, option):
    move = {"category": option.category.key} if option.category else {"hold": option.hold}
    return {"step": puzzle_for(mistake).state.step, **move}


@pytest.mark.parametrize("mode", ["classic", "two_player"])
def test_practice_offers_the_costliest_first_and_retires_the_solved(clock, ann, as_ann, mode):
    finished(ann, mode, at_random(Random(2)))
    worst, second, third = Mistake.objects.order_by("-cost")
    page = as_ann.get("/practice/", follow=True)
    assert page.redirect_chain[-1][0] == f"/practice/{worst.pk}/"
    assert "was better" not in text(page)

    again = fields_for(worst, puzzle_for(worst).decision.chosen)
    answer = text(as_ann.post(f"/practice/{worst.pk}/", again))
    assert f"−{worst.cost:.1f} on average" in answer
    assert "was better" in answer
    board = Addresses().analysis(puzzle_for(worst).decision.position)
    assert href(as_ann.post(f"/practice/{worst.pk}/", again).text, "Analyse") == board

    for mistake in (second, third, worst):
        if mistake == worst:  # a miss rests until a later day
            clock.shift(timedelta(days=1))
        page = as_ann.get("/practice/").url
        assert page == f"/practice/{mistake.pk}/"
        right = fields_for(mistake, puzzle_for(mistake).decision.position.best)
        assert "That’s the best move!" in text(as_ann.post(page, right))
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
    moves.act(coached, Action(Kind.HINT))
    assert play_on(coached).review.cost > 10
    assert not Mistake.objects.exists()


def test_a_hint_warns_first_and_then_marks_the_game_for_good(ann, as_ann):
    game = start(ann, roll=True)
    assert "With a hint, this game counts" in text(as_ann.post(url(game, "hint/ask/")))
    assert not Game.objects.get().coached

    hinted = text(as_ann.post(url(game, "hint/"), {"step": 1}, headers=HTMX))
    assert "Best moves" in hinted
    assert re.search(r"Hold 6, 6 22\d\.\d", hinted)
    assert game.moves.filter(kind="hint").count() == 1
    as_ann.post(url(game, "roll/"), {"step": 1})
    later = text(as_ann.get(url(game)))
    assert "Coached" in later
    assert "Best moves" not in later
    assert "Coached" in text(as_ann.get("/history/"))


def test_each_seat_in_the_json_has_its_skill_and_luck_share(ann, as_ann):
    seat = as_ann.get(url(finished(ann, "classic", best), "review.json")).json()["seats"][0]
    assert (seat["score"], seat["skill"]) == (198, 100)
    assert 0.1 < seat["luck_share"] < 0.1562  # the reference's chance of ending below 200


def test_only_a_review_with_mistakes_offers_to_practise_them(ann, as_ann):
    assert "Practise your" not in as_ann.get(url(finished(ann, choose=best), "review/")).text
    assert "Practise your" in as_ann.get(url(finished(ann), "review/")).text


def test_a_better_category_is_shown_with_its_dice(ann, as_ann):
    def in_the_wrong_category(state):
        action = best(state)
        return in_order(state) if action.kind is Kind.SCORE else action

    page = as_ann.get(url(finished(ann, choose=in_the_wrong_category), "review/")).text
    better = re.findall(r'<p class="better">(.*?)<b>Scoring', page, re.DOTALL)
    assert better
    assert all(each.startswith('<span class="hand') for each in better)


def test_a_hint_the_analysis_board_and_the_review_agree_on_what_an_option_loses(ann, as_ann):
    def rounds_apart(position):
        best, second = position.top_options(2)
        gap = round(best.value, 1) - round(second.value, 1)
        return 0.1 < round(position.cost(second), 1) != round(gap, 1)

    games = (start(ann, seed=str(number), roll=True) for number in range(50))
    game = next(
        each for each in games if rounds_apart(Position.of(state_of(each))) or not abandon(each)
    )
    position = Position.of(state_of(game))
    hinted = text(as_ann.post(url(game, "hint/"), {"step": 1}, headers=HTMX))
    first, second = re.findall(r"\d{3}\.\d", hinted)[:2]
    lost = tenths(float(first) - float(second))
    play_on(game)
    board = text(as_ann.get(Addresses().analysis(position)))
    assert re.search(r"Loses (\S+) .*? and (\S+) from here", board).groups() == (lost, second)
    name = describe(position, position.top_options(2)[1])
    assert re.search(
        f"{name}( .played.)? ?{second} ?{lost}", text(as_ann.get(url(game, "review/")))
    )


def test_a_charts_marker_steps_aside_from_an_earlier_one():
    markers = charts.numbered([(50, 80), (53, 82), (90, 80)])
    assert [(each.y, each.text) for each in markers] == [
        ("80.00%", "1"),
        ("58.00%", "2"),
        ("80.00%", "3"),
    ]
