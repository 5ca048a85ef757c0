"""A player's wins, losses and draws against each person that they have played."""

from datetime import UTC, date, datetime, timedelta

import pytest

from games.accounts import deletion
from games.challenges import services as challenges
from games.challenges.rivals import rivals
from games.clubs import services as clubs
from games.lib import time
from games.moderation import removals
from games.rules import CLASSIC, MODES, seated
from tests.clubs.helpers import club_of, crowd, scored
from tests.factories import (
    UserFactory,
    abandon,
    finished,
    identity,
    play_on,
)
from tests.pages import text, url
from tests.play.test_result import only_seat, sheet
from tests.strategies import best

pytestmark = pytest.mark.usefixtures("clock", "db")
DAY = timedelta(days=1)


def record_of(who):
    found = rivals(identity(who), 1, time.now())["rivals"]
    return {each.person.name: tuple(each.overall) for each in found}


def test_rivals_count_challenges_and_giving_up_is_a_loss(ann, bob, guest, as_ann, clock):
    def challenge(*entries, club=None):
        made = challenges.on_fresh_dice(identity(ann), MODES["classic"], club=club)
        for who, choose, name in entries:
            entry = challenges.enter(identity(who), made, name=name)
            play_on(entry, *choose) if choose is not None else abandon(entry)

    challenge((ann, [best], ""), (bob, [], ""), (guest, [best], "Gran"))
    challenge((ann, [], ""), (bob, [best], ""), (guest, [best], "Nan"))
    challenge((ann, [best], ""), (bob, None, ""))
    challenge((ann, None, ""), (bob, [], ""))
    club = club_of(ann, bob)
    challenge((ann, [best], ""), (bob, [], ""), club=club)
    clock.shift(300 * DAY)
    assert record_of(ann) == {"Bob": (3, 2, 0), "Gran": (0, 0, 1), "Nan": (0, 1, 0)}
    assert "Bob320" in text(as_ann.get("/friends/"))
    clubs.leave(identity(bob), club)
    assert (record_of(ann)["Bob"], record_of(bob)["Ann"]) == ((3, 2, 0), (2, 3, 0))
    deletion.delete_account(bob)
    assert "Bob" not in record_of(ann)


def test_rivals_count_each_daily_that_a_clubs_board_shows_once(ann, bob, reviewer, clock):
    days = [date(2026, 12, day) for day in range(10, 16)]
    scored(ann, dict.fromkeys(days, 100))
    scored(bob, dict(zip(days, (1, 50, 60, 100, 150), strict=False)))
    scored(UserFactory(username="Cy"), dict.fromkeys(days, 1))
    assert record_of(ann) == {}
    clock.move_to(datetime(2026, 12, 11, 12, tzinfo=UTC))
    family, office = club_of(ann, bob), club_of(ann, bob, name="Office")
    clock.shift(10 * DAY)
    assert record_of(ann) == {"Bob": (2, 1, 1)}
    for club, due in ((family, (2, 1, 1)), (office, (2, 0, 1))):
        clubs.set_aside(identity(ann), club, "Bob", days[4], "Rehearsed")
        assert record_of(ann) == {"Bob": due}
    removals.hide_player(bob.player, reviewer, "A test")
    assert record_of(ann) == {}


def test_a_large_clubs_rivals_come_a_page_at_a_time(ann, as_ann):
    club = club_of(ann)
    scored(ann, {time.today(): 100})
    crowd(club, 21, [time.today() - 3 * DAY])  # who have no day in common with her
    crowd(club, 23, [time.today()])
    pages = [as_ann.get("/friends/", {"page": page}).context["rivals"] for page in (1, 2)]
    assert list(map(len, pages)) == [20, 3]


@pytest.mark.parametrize("others", [[], ["Cy"]])
def test_a_result_tallies_the_games_between_those_same_names(ann, as_ann, others):
    def game(names, winner):
        mode = seated(CLASSIC, len(names))
        return finished(ann, mode, only_seat(winner), names=names)

    first = game(["Ann", "Bob", *others], 1)
    game(["Ann", "Di", *others], 0)
    second = game([*others, "BOB", "ann"], len(others))
    game(["Ann", "Bob", *others], 0)
    assert "Wins so far" not in sheet(as_ann.get(url(first)))
    tally = dict(as_ann.get(url(second)).context["result"]["honours"].tally)
    assert tally == {"BOB": 2, "ann": 0, **dict.fromkeys(others, 0)}
