import re
from datetime import timedelta
from random import Random
from unittest.mock import patch

import pytest
from django.test import Client

from games import moves
from games.accounts import deletion
from games.accounts.merge import merge_into_account
from games.coach import queries
from games.coach import services as coach_services
from games.coach.queries import puzzle_for
from games.core.log import state_of
from games.lib import time
from games.models import Exercise, Identity, Mistake, Player, PracticeSet, Repeat, Review
from games.rules import CLASSIC, TRADITIONAL, Action, Kind
from games.solver.drills import CLEAR, Scene, decision_at, fresh_scene, is_slip_of_the_finger
from games.solver.habits import HABITS, habit_of
from games.solver.review import review_seat
from games.web.visitors import GUEST_COOKIE, guest_with_cookie
from tests.factories import YACHT_SEED, finished, play_on, start
from tests.pages import text
from tests.strategies import at_random

SETS = "/practice/sets/"


def move(option):
    return {"category": option.category.key} if option.category else {"hold": option.hold}


def send(client, exercise, *, right):
    best, second = Scene.from_code(exercise.scene).position.top_options(2)
    fields = {"step": 0, **move(best if right else second)}
    return client.post(exercise.get_absolute_url(), fields, follow=True)


def new_set(client, **fields):
    assert client.post(SETS, fields).status_code == 302
    return list(PracticeSet.objects.latest("pk").exercises.all())


@pytest.mark.parametrize("card", [CLASSIC, TRADITIONAL], ids=lambda card: card.key)
@pytest.mark.parametrize("habit", HABITS)
def test_a_fresh_position_has_a_clear_answer_and_tempts_with_its_habit(card, habit):
    scene = fresh_scene(card, habit, Random(1))
    _, *wrong = scene.position.top_options(4)
    assert scene.position.cost(wrong[0]) >= CLEAR
    assert HABITS[habit] in [habit_of(scene.position, each) for each in wrong]
    assert Scene.from_code(scene.code) == Scene.of(scene.state) == scene


def test_a_newcomer_looks_without_a_write_and_then_plays_a_set_to_its_summary(db):
    client = Client()
    assert "Start a set of ten" in text(client.get("/practice/"))
    assert client.cookies[GUEST_COOKIE].value
    assert not Player.objects.exists()
    first, second, *rest = new_set(client)
    assert new_set(client)[0] == first  # a second tap
    assert "1 of 10" in text(client.get(first.get_absolute_url()))

    missed = send(client, first, right=False)
    assert missed.redirect_chain
    assert "this puzzle again another day" in text(missed)
    assert "That’s the best move!" not in text(send(client, first, right=True))
    assert "3 of 10" in text(client.post(second.get_absolute_url(), {"skip": 1}, follow=True))
    for each in rest:
        assert "That’s the best move!" in text(send(client, each, right=True))
    summary = text(client.get(first.practice_set.get_absolute_url()))
    assert "8 of 9 right" in summary
    assert re.findall("Missed|Skipped", summary) == ["Missed", "Skipped"]
    assert "The 1 you missed will come back another day" in summary
    assert Client().get(first.get_absolute_url()).status_code == 404


def test_a_miss_returns_a_day_later_last_and_labelled_until_it_is_solved(as_ann, monkeypatch):
    missed = new_set(as_ann)[0]
    send(as_ann, missed, right=False)
    today = new_set(as_ann)
    assert not any(each.is_repeat for each in today)
    coach_services.skip(today[0])
    tomorrow = time.now() + timedelta(days=1)
    monkeypatch.setattr(time, "now", lambda: tomorrow)
    *fresh, repeat = new_set(as_ann)
    assert (len(fresh), repeat.scene) == (9, missed.scene)
    assert "You missed this one before" in text(as_ann.get(repeat.get_absolute_url()))
    assert "Solved! This one won’t come back." in text(send(as_ann, repeat, right=True))
    assert not Repeat.objects.exists()
    assert "another day" not in text(as_ann.get(missed.get_absolute_url()))


def test_a_drill_holds_one_habit_and_solves_own_mistakes(ann, as_ann):
    finished(ann, "classic", at_random(Random(2)))
    mistake = Mistake.objects.earliest("cost")
    habit = puzzle_for(mistake).habit
    assert HABITS[habit].name in text(as_ann.get(SETS, {"habit": f" {habit.upper()} "}))
    assert {each.habit for each in new_set(as_ann, habit=habit)} == {habit}
    send(as_ann, Exercise.objects.get(mistake=mistake), right=True)
    mistake.refresh_from_db()
    assert (mistake.tries, bool(mistake.solved_at)) == (1, True)


def test_our_form_redirects_and_counts_an_answer_once(ann, as_ann):
    finished(ann, "classic", at_random(Random(2)))
    found = puzzle_for(Mistake.objects.first())
    path = f"/practice/{found.mistake.pk}/"
    form = dict(re.findall(r'name="(step|tries)" value="(\d+)"', as_ann.get(path).text))
    for _ in range(2):
        reply = as_ann.post(path, form | move(found.decision.chosen))
    assert "this puzzle again another day" in text(as_ann.get(reply.url))
    assert Mistake.objects.get(pk=found.mistake.pk).tries == 1
    as_ann.post(path, {"step": form["step"], **move(found.decision.position.best)})
    assert "already solved this one, so it won’t come back" in text(as_ann.get(reply.url))


@pytest.mark.parametrize(("dice", "is_slip"), [("11111", True), ("11112", False)])
def test_five_alike_put_in_ones_is_a_slip_of_the_finger(dice, is_slip):
    scene = Scene.from_code(f"classic {dice} 1")
    decision = decision_at(scene.state, scene.position.commit(CLASSIC.category("ones")))
    assert is_slip_of_the_finger(decision) is is_slip


def test_practice_asks_the_solver_about_few_of_a_backlog_of_slips(ann, as_ann, monkeypatch):
    monkeypatch.setattr(queries, "MOST_TRIED", 1)
    for _ in range(8):
        finished(ann, seed=YACHT_SEED)
    slips = set(Mistake.objects.filter(is_slip=True).values_list("pk", flat=True))
    Mistake.objects.update(is_slip=None)
    Review.objects.update(habit_costs=None)

    def solved_for(ask):
        with patch.object(queries, "review_seat", wraps=review_seat) as solver:
            return ask(), solver.call_count

    reply, solved = solved_for(lambda: as_ann.get("/practice/"))
    assert (len(slips), solved) == (8, 2)
    assert int(reply.url.split("/")[2]) not in slips
    Mistake.objects.exclude(pk__in=slips).delete()
    assert solved_for(lambda: new_set(as_ann))[1] == queries.MOST_OWN
    assert as_ann.get(SETS).context["has_unsolved"], "it cannot know yet that all are slips"


def test_only_the_latest_sets_are_kept_and_their_misses_outlive_them(as_ann, monkeypatch):
    monkeypatch.setattr(coach_services, "SETS_KEPT", 1)
    old = new_set(as_ann)[0]
    send(as_ann, old, right=False)
    assert new_set(as_ann)[0].practice_set == PracticeSet.objects.get()
    assert Repeat.objects.get().scene == old.scene


def test_sets_follow_a_guest_to_their_account_and_go_with_it(ann):
    client = Client()
    client.get(SETS)
    send(client, new_set(client)[0], right=False)
    merge_into_account(ann, guest_with_cookie(client.cookies[GUEST_COOKIE].value).guest_key)
    lookup = Identity(ann.pk).lookup("player__")
    assert PracticeSet.objects.get(**lookup).player == Repeat.objects.get(**lookup).player
    deletion.delete_account(ann)
    assert not Exercise.objects.exists()
    assert not Repeat.objects.exists()


def test_a_visitor_without_cookies_is_told_what_they_can_do(db):
    refused = Client().post(SETS, headers={"Origin": "http://testserver"})
    assert refused.status_code == 403
    assert "retry moves from a game’s review" in text(refused)
    assert not Player.objects.exists()


@pytest.mark.parametrize("seat", [0, 1])
def test_any_decision_of_a_coached_game_or_another_seat_can_be_tried_again(ann, as_ann, seat):
    game = start(ann, "two_player" if seat else "classic", roll=True)
    if not seat:
        moves.act(game, Action(Kind.HINT))
    game = play_on(game)
    decision = review_seat(state_of(game), seat).decisions[4]
    review = f"{game.get_absolute_url()}review/"
    path = f"{review}try/{seat}/4/"
    step = re.search(r'name="step" value="(\d+)"', as_ann.get(path).text)[1]
    answer = as_ann.get(path, {"step": step, **move(decision.position.best)})
    assert "That’s the best move!" in text(answer)
    assert answer.context["tried"]["decision"].position == decision.position
    assert f'href="{review}{"?seat=2" if seat else ""}#step-{seat}-4"' in answer.text
    assert Client().get(path).status_code == 404
    for missing in ("2/0", "0/99"):
        assert as_ann.get(f"{review}try/{missing}/").status_code == 404


def test_a_new_drill_keeps_a_half_done_set_and_says_so(as_ann):
    first, *_ = new_set(as_ann)
    send(as_ann, first, right=True)
    drill = as_ann.post(SETS, {"habit": "low_faces"}, follow=True)
    assert "Your unfinished set is saved" in text(drill)
    page = as_ann.get(SETS).text
    assert f'href="{first.practice_set.get_absolute_url()}">Continue: A mix · Classic' in page
    assert "Continue: Holding low numbers" in page


def test_own_mistakes_in_a_set_that_was_left_come_again(ann, as_ann):
    finished(ann, "classic", at_random(Random(2)))
    left = new_set(as_ann)
    coach_services.skip(left[0])
    own = [{each.mistake_id for each in dealt} - {None} for dealt in (left, new_set(as_ann))]
    assert own[0] == own[1] == set(Mistake.objects.values_list("pk", flat=True))


def test_an_answer_from_a_second_tab_is_told_that_the_first_stands(as_ann):
    first, *_ = new_set(as_ann)
    pages = [text(send(as_ann, first, right=right)) for right in (False, False, True)]
    assert ["Your first answer counts" in page for page in pages] == [False, False, True]


def test_going_back_does_not_undo_a_miss(clock, ann, as_ann):
    def send_form(option):
        form = dict(re.findall(r'name="(step|tries)" value="(\d+)"', as_ann.get(path).text))
        return text(as_ann.post(path, form | move(option), follow=True))

    finished(ann, "classic", at_random(Random(2)))
    found = puzzle_for(Mistake.objects.first())
    Mistake.objects.exclude(pk=found.mistake.pk).update(solved_at=time.now())
    path = as_ann.get("/practice/").url
    send_form(found.decision.chosen)
    assert "Only your first answer counted" in send_form(found.decision.position.best)
    assert "All solved" not in text(start_page := as_ann.get("/practice/"))
    assert start_page.status_code == 200
    clock.shift(coach_services.REST)
    assert as_ann.get("/practice/").url == path
    assert "won’t come back" in send_form(found.decision.position.best)


def test_without_javascript_a_category_is_asked_about_first(as_ann):
    first, *_ = new_set(as_ann)
    category = Scene.from_code(first.scene).position.turn.open[0]
    fields = {"step": 0, "board": 1, "ask": 1, "category": category.key}
    assert f"in {category.name}?" in text(as_ann.post(first.get_absolute_url(), fields))
    assert not Exercise.objects.exclude(cost=None).exists()
    as_ann.post(first.get_absolute_url(), fields | {"confirm": 1})
    assert Exercise.objects.exclude(cost=None).get().category == category.key


def test_two_half_done_sets_of_one_kind_can_be_told_apart(as_ann):
    for _ in range(2):
        as_ann.post(SETS)
        send(as_ann, PracticeSet.objects.latest("pk").exercises.first(), right=True)
    assert re.findall(r"Classic \((.*?)\)", text(as_ann.get(SETS))) == [
        "set 2, 9 to go",
        "set 1, 9 to go",
    ]
