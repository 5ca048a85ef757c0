"""What the benchmarks of evidence run inside a site."""

from contextlib import nullcontext
from statistics import median
from unittest.mock import patch

import time_machine
from django.db.models import F

from games import moves
from games.core.log import state_of
from games.lib import time
from games.models import Evidence, NewName, PlayerEvidence, User
from games.rules import daily
from games.solver.foresight import WINDOW
from tests import factories
from tests.benchmarks import inside
from tests.benchmarks.measure import seconds
from tests.strategies import best


def last_move():
    """Median seconds without evidence and with it, for two players who take turns for 30 days."""
    unweighed = patch("games.moves.evidence_for", return_value=None)
    sides = [(User.objects.create_user("plain"), unweighed, [])]
    sides += [(User.objects.create_user("weighed"), nullcontext(), [])]
    now = time.now()
    for age in range(WINDOW, 0, -1):
        with time_machine.travel(now - age * daily.DAY, tick=False):
            for user, setting, timings in sides:
                game = factories.play_on(factories.start(user, "daily"), best, turns=12)
                while not (action := best(state_of(game))).category:
                    moves.act(game, action)
                with setting:
                    timings.append(seconds(lambda game=game, last=action: moves.act(game, last)))
    return " ".join(str(median(timings)) for *_, timings in sides)


def crowd(day, size):
    """A day of that many players, all with new names. One in a hundred is given a flag."""
    inside.day(day, size)
    NewName.objects.all().delete()
    NewName.objects.bulk_create(NewName(user=user) for user in User.objects.all())
    User.objects.filter(username="reviewer").update(is_staff=True, is_superuser=True)
    Evidence.objects.update(is_quick=False)
    Evidence.objects.alias(rest=F("pk") % 100).filter(rest=0).update(strength=10)
    PlayerEvidence.objects.all().delete()
    rows = Evidence.objects.filter(game__date=day).values_list("game__player", "strength")
    PlayerEvidence.objects.bulk_create(
        PlayerEvidence(player_id=pk, games=1, strength=strength, new_strength=strength)
        for pk, strength in rows
    )
