"""Two requests meet in a club, with the second arriving before each statement of the first."""

from contextlib import suppress
from itertools import count

import pytest

from games.accounts import deletion
from games.clubs import services as clubs
from games.clubs.audit import audit_clubs
from games.lib import time
from games.models import Club, Identity, User
from games.rules import Refusal
from tests.accounts.test_sign_in_race import interrupt
from tests.clubs.helpers import club_of, roster, scored

pytestmark = pytest.mark.slow


def who(name):
    return Identity(User.objects.get(username=name).pk)


def joins(name):
    return lambda club: clubs.join(who(name), club.invite)


def leaves(name):
    return lambda club: clubs.leave(who(name), club)


def hands_to(name):
    return lambda club: clubs.hand_over(who("Ann"), club, name)


def quits(name):
    return lambda club: deletion.delete_account(User.objects.get(username=name))


def sets_aside(club):
    clubs.set_aside(who("Ann"), club, "Bob", time.today(), "Rehearsed")


def deletes(club):
    clubs.delete_as_host(who("Ann"), club)


def makes(club):
    clubs.make(who("Di"), "Office")


RACES = {
    "the last place": (joins("Di"), joins("Ed"), {"Ann* Bob Cy Di", "Ann* Bob Cy Ed"}),
    "joining twice": (joins("Di"), joins("Di"), {"Ann* Bob Cy Di"}),
    "two heirs": (hands_to("Bob"), hands_to("Cy"), {"Ann Bob* Cy", "Ann Bob Cy*"}),
    "the heir leaves": (hands_to("Bob"), leaves("Bob"), {"Ann* Cy"}),
    "host and heir leave": (leaves("Ann"), leaves("Bob"), {"Cy*"}),
    "host and heir quit": (quits("Ann"), quits("Bob"), {"Cy*"}),
    "setting aside someone who quits": (sets_aside, quits("Bob"), {"Ann* Cy"}),
    "joining a club being deleted": (deletes, joins("Di"), {""}),
    "making twice": (makes, makes, {"Ann* Bob Cy"}),
}


@pytest.mark.parametrize("race", RACES)
def test_a_race_ends_as_one_order_or_the_other_would(transactional_db, monkeypatch, race):
    monkeypatch.setattr(clubs, "MEMBERS_EACH", 4)
    first, second, endings = RACES[race]
    for statement in count():
        users = [User.objects.create(username=name) for name in ("Ann", "Bob", "Cy", "Di", "Ed")]
        club = club_of(*users[:3])
        scored(users[1], {time.today(): 200})

        def tries(work, club=club):
            with suppress(Refusal):
                work(club)

        raced = interrupt(lambda: tries(first), lambda: tries(second), at=statement)

        assert " ".join(roster(club)) in endings
        assert Club.objects.filter(name="Office").count() == (first is makes)
        assert not list(audit_clubs(repair=False))
        if not raced:
            break
        Club.objects.all().delete()
        User.objects.all().delete()
    assert statement > 0
