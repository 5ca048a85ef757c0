"""Each policy's function and its query form pick the same games, whatever is stored."""

from datetime import date, timedelta
from random import Random

import pytest

from games.core import counting, ranking
from games.models import Challenge, Game, Player, Removal
from games.models.challenge import LIFETIME
from games.models.game import has_status
from games.moderation import evidence
from games.moves import unplayed_game
from games.rules import MODES, Status, daily
from games.rules.state import Clock
from tests.factories import UserFactory
from tests.strategies import NOON

DAY = date(2026, 12, 24)
TICK = timedelta(milliseconds=1)
EDGES = [daily.opens_at(DAY), daily.opens_at(DAY + daily.DAY), daily.closes_at(DAY), NOON]
MOMENTS = [edge + ticks * TICK for edge in EDGES for ticks in (-1, 0, 1)]


def remove(random, player, game=None):
    undone_at = random.choice([None, NOON])
    Removal.objects.create(player=player, game=game, made_at=NOON, undone_at=undone_at)


def any_player(random, number):
    owner = random.choice([{"guest_key": str(number)}, {"user": UserFactory(password=None)}])
    player = Player.objects.create(**owner, listed=random.random() < 0.7)
    if random.random() < 0.3:
        remove(random, player)
    return player


def any_challenge(random, mode):
    """None stands for one that was deleted."""
    made = {"created_at": random.choice(MOMENTS[-3:]) - LIFETIME, "mode": mode.key}
    kept = Challenge.objects.create(**made, closed_at=random.choice([None, None, NOON]))
    return random.choice([kept, kept, None])


def any_game(random, player):
    mode = MODES[random.choice([*MODES, *["rush", "daily", "daily"] * 3])]
    began, ended = sorted(random.choices(MOMENTS, k=2))
    game = unplayed_game(player, mode, DAY if mode.dated else None, [], began)
    game.logged_status = random.choice([*Status, Status.PLAYING if mode.timed else Status.FINISHED])
    is_open = game.logged_status == Status.PLAYING
    game.logged_end, game.last_move_at = None if is_open else ended, ended
    game.deadline = random.choice([None, *MOMENTS[-3:]]) if mode.timed and is_open else None
    game.coached = mode.allows_hints and random.random() < 0.4
    game.is_replay, game.joined_late = (mode.dated and random.random() < 0.2 for _ in "12")
    if mode.takes_challenges and random.random() < 0.9:
        game.for_challenge, game.challenge = random.random() < 0.8, any_challenge(random, mode)
        game.sealed_until = game.challenge.closes_at if game.challenge else random.choice(MOMENTS)
    game.imported = not game.challenge and random.random() < 0.1
    game.save()
    if mode.dated and random.random() < 0.3:
        remove(random, player, game)
    return game


@pytest.fixture
def games(db):
    random = Random(0)
    return [any_game(random, any_player(random, number)) for number in range(300)]


def check_agree(rows, why_not, query, reasons):
    found = {row: why_not(row) for row in rows}
    assert set(type(rows[0]).objects.filter(query)) == {row for row in rows if not found[row]}
    assert set(found.values()) == {None, *reasons}, "every reason should have come up"


def test_ranking(games):
    in_force, why = set(Removal.objects.in_force().values_list("player", "game")), ranking.Unranked
    of_players = {why.GUEST, why.HIDDEN, why.OPTED_OUT}
    check_agree(
        games,
        lambda game: ranking.why_unranked(game, removed=(game.player_id, game.pk) in in_force),
        ranking.ranked_on(DAY),
        set(why) - of_players,
    )
    assert {game.why_late(NOON) for game in games} == {None, *daily.Late}
    check_agree(
        [game.player for game in games],
        lambda player: ranking.why_unlisted(player, hidden=(player.pk, None) in in_force),
        ranking.listed(),
        of_players,
    )


def test_counting(games):
    why = counting.Uncounted
    check_agree(games, counting.why_apart, counting.in_mode_figures(), {why.REPLAY, why.CHALLENGE})
    check_agree(games, counting.why_never_best, counting.may_be_best(), {why.COACHED})
    reasons = {why.KNOWN_DICE, why.COACHED}
    check_agree(games, counting.why_choices_uncounted, counting.choices_counted(), reasons)


def test_weighing(games):
    check_agree(
        games,
        lambda game: evidence.why_no_evidence(game, game.logged_status),
        evidence.has_evidence(),
        evidence.NoEvidence,
    )


def test_a_rush_runs_out_at_the_same_moment_in_the_rules_the_model_and_a_query(games):
    assert {game.deadline for game in games} == {None, NOON - TICK, NOON, NOON + TICK}
    for status in Status:
        stored = set(Game.objects.filter(has_status(status, NOON)))
        assert stored == {game for game in games if game.status(NOON) is status}
    for game in filter(lambda game: game.deadline, games):
        state = game.opening_state()._replace(clock=Clock(TICK, game.deadline))
        assert state.status(NOON) is game.status(NOON)
