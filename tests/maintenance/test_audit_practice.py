"""Wrong reviews and practice positions: the audit repairs them, and practice works meanwhile."""

from unittest.mock import patch

import pytest
from django.core.management import CommandError, call_command
from django.utils import timezone

from games import moves
from games.accounts.merge import merge_into_account
from games.core.log import state_of
from games.maintenance.audit import run_audit
from games.models import Game, Mistake, Move, Review
from games.review import services as review_services
from games.rules import Action, Kind
from games.solver.review import review_seat
from tests.factories import abandon, everything_stored, finished, play_on, start
from tests.pages import text
from tests.strategies import best

pytestmark = pytest.mark.usefixtures("clock")


def offered_game(client):
    page = client.get("/practice/", follow=True)
    assert page.status_code == 200
    return Mistake.objects.get(pk=page.resolver_match.kwargs["number"]).game


@pytest.fixture
def game(clock, ann):
    return finished(ann)


def costliest():
    return Mistake.objects.filter(pk=Mistake.objects.latest("cost").pk)


def positions():
    return sorted(Mistake.objects.values_list("game", "decision", "cost"))


def unlisted_decision(game):
    return min(set(range(4)) - set(game.mistakes.values_list("decision", flat=True)))


def add_mistake(game, decision=0):
    return Mistake.objects.create(game=game, decision=decision, cost=99)


def sentences():
    return " ".join(fault.sentence for fault in run_audit().faults)


DAMAGE = {
    "deleted": (lambda game: costliest().delete(), "is missing from practice", 2),
    "extra": (lambda game: add_mistake(game, unlisted_decision(game)), "should not be", 3),
    "moved": (lambda game: costliest().update(decision=unlisted_decision(game)), "is missing", 2),
    "past the end": (lambda game: costliest().update(decision=99), "decision 99 is kept", 2),
    "wrong cost": (lambda game: costliest().update(cost=99), "stored as costing 99.0", 3),
}


@pytest.mark.parametrize(("damage", "sentence", "kept"), DAMAGE.values(), ids=DAMAGE)
def test_a_wrong_mistake_is_repaired_and_right_ones_keep_their_progress(
    game, as_ann, capsys, damage, sentence, kept
):
    sound = positions()
    damage(game)
    assert "What’s best?" in text(as_ann.get("/practice/", follow=True))
    Mistake.objects.update(tries=2, solved_at=timezone.now())
    with pytest.raises(CommandError):
        call_command("audit")
    assert sentence in capsys.readouterr().out
    call_command("audit", "--repair")
    assert positions() == sound
    assert Mistake.objects.filter(tries=2, solved_at=timezone.now()).count() == kept
    assert sentences() == ""


def coached(owner):
    game = start(owner, "traditional", roll=True)
    moves.act(game, Action(Kind.HINT))
    return play_on(game)


def rush(owner):
    return play_on(start(owner, "rush"), turns=2)


@pytest.mark.parametrize("make", [start, rush, lambda owner: abandon(start(owner, roll=True))])
def test_a_game_that_should_have_no_review_loses_it(game, bob, make):
    other, sound = make(bob), everything_stored()
    Review.objects.create(game=other, **review_services.summary(review_seat(state_of(game), 0)))
    assert sentences() == "it has a review, but should have none."
    run_audit(repair=True)
    assert everything_stored() == sound


@pytest.mark.parametrize("make", [start, rush, lambda owner: finished(owner, choose=best)])
def test_practice_passes_over_a_position_that_was_no_mistake(ann, as_ann, make):
    address = f"/practice/{add_mistake(make(ann)).pk}/"
    assert "Start a set of ten" in text(as_ann.get("/practice/"))
    for page in (as_ann.get(address), as_ann.post(address, {"step": 1})):
        assert page.status_code == 404
        assert "doesn’t match its game" in text(page)
    assert run_audit(repair=True).repaired == 1
    assert positions() == []


@pytest.mark.parametrize(
    "damage", [{"category": "bonus"}, {"dice": "77777"}, {"dice": "123"}, {"held": "9"}]
)
def test_practice_passes_over_a_game_whose_log_is_damaged(game, ann, as_ann, damage):
    address = f"/practice/{costliest().get().pk}/"
    Move.objects.filter(sequence__lte=1).update(**damage)
    other = finished(ann)
    assert offered_game(as_ann) == other
    assert as_ann.get(address).status_code == 404


def test_a_coached_game_may_have_no_mistakes(ann):
    game = coached(ann)
    review = review_seat(state_of(game), 0)
    [worst] = review.costliest(1)
    game.mistakes.create(decision=review.decisions.index(worst), cost=worst.cost)
    assert "should not be" in sentences()


def test_a_daily_that_became_a_replay_at_a_sign_in_keeps_its_mistakes(ann, guest):
    finished(ann, "daily", best)
    finished(ann, "daily")
    merged = finished(guest, "daily")
    merge_into_account(ann, guest.guest_key)
    assert Game.objects.get(pk=merged.pk).is_replay
    assert run_audit(repair=True).faults == []
    assert merged.mistakes.count() == 3
    costliest().update(cost=99)
    assert "stored as costing 99.0" in sentences()


def test_one_repair_gives_a_replay_that_becomes_the_first_attempt_its_mistakes(ann):
    first, second = finished(ann, "daily"), finished(ann, "daily")
    first.delete()
    run_audit(repair=True)
    assert second.mistakes.count() == 3
    assert sentences() == ""


def test_a_faulty_game_is_solved_once(game):
    Review.objects.update(luck=1)
    with patch("games.maintenance.audit.review_seat", wraps=review_seat) as solver:
        assert run_audit(repair=True).repaired == 1
    assert solver.call_count == 1
