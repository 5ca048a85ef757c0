from importlib import import_module

from django.apps import apps

from games.lib import time
from games.models import Game
from games.rules import CLASSIC, seated
from games.stats.sums import Sums
from tests.factories import finished


def test_joint_winners_each_get_a_win_and_a_level_table_draws(clock, ann):
    def game(names, winners):
        made = finished(ann, seated(CLASSIC, 3), names=names)
        Game.objects.filter(pk=made.pk).update(winners=winners)
        return made

    game(["Ann", "Bob", "Cy"], 0b011)
    game(["cy", "Ann", "Bob"], 0b111)
    last = game(["Bob", "Cy", "Ann"], 0b001)
    assert [*Sums.up_to(last, time.now()).tallies.values()] == [
        (3, {"bob": 2, "cy": 0, "ann": 1}, 1)
    ]


def test_the_upgrade_finds_the_winners_that_a_move_stores(clock, ann):
    games = [finished(ann, seated(CLASSIC, seats), seed=str(seats)) for seats in (2, 3, 6)]
    games += [finished(ann, "two_player"), finished(ann)]
    stored = Game.objects.order_by("pk").values_list("winners", flat=True)
    before = list(stored.all())
    Game.objects.update(winners=None)
    import_module("games.migrations.0035_winners").fill_winners(apps, None)
    assert list(stored.all()) == before
    assert [bool(each) for each in before] == [True] * 4 + [False]
