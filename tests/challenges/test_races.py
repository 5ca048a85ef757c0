from contextlib import suppress
from itertools import count

from games.challenges import services as challenges
from games.models import Challenge, Game, Identity
from games.rules import MODES
from tests.moves.test_moves import at_once


def made():
    return challenges.on_fresh_dice(Identity(guest_key="maker"), MODES["classic"], name="Ann")


def test_two_entries_racing_make_one(transactional_db):
    challenge, who = made(), Identity(guest_key="guest")
    entries = at_once(6, lambda: challenges.enter(who, challenge, name="Cy", roll=True))
    assert {entry.pk for entry in entries} == {Game.objects.get(log_length=1).pk}


def test_guests_racing_for_one_name_or_the_last_place_leave_one(transactional_db, monkeypatch):
    challenge, numbers = made(), count()

    def enter(name):
        number = next(numbers)
        with suppress(challenges.NameTaken, challenges.Full):
            challenges.enter(Identity(guest_key=f"g{number}"), challenge, name=name or str(number))

    at_once(6, lambda: enter("Cy"))
    assert Game.objects.count() == 1
    monkeypatch.setattr(challenges, "ENTRIES", 2)
    at_once(6, lambda: enter(""))
    assert Game.objects.count() == 2


def test_entrants_racing_for_a_rematch_make_one(transactional_db):
    challenge = made()
    entrants = [Identity(guest_key=f"g{number}") for number in range(4)]
    for who in entrants:
        challenges.enter(who, challenge, name=who.guest_key)
    asked = at_once(4, lambda: challenges.rematch(entrants.pop(), challenge))
    assert set(asked) == {Challenge.objects.get(rematch_of=challenge)}
