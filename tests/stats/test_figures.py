"""Every figure, against a separate count from the rows of the log."""

from collections import Counter
from datetime import timedelta
from itertools import groupby
from random import Random
from statistics import mean

import pytest

from games import moves
from games.accounts.merge import merge_into_account
from games.lib import time
from games.models import Game, Identity, Move
from games.rules import MODES, Action, Kind
from games.stats import queries as stats
from games.stats.services import add_up
from tests.factories import YACHT_SEED, abandon, finished, play_on, start
from tests.strategies import ROLL, at_random, best, score

ROUNDS = {"traditional": 12, "two_player": 24, "classic": 13, "daily": 13}


def play_a_history(random, clock, user, guest):
    for number in range(22):
        clock.shift(timedelta(hours=random.choice([1, 1, 9])))
        owner = guest if number < 14 and random.random() < 0.5 else user
        if number == 14:
            merge_into_account(user, guest.guest_key)
        mode = random.choice(list(MODES))
        seed = random.choice([YACHT_SEED, str(random.random())])
        game = start(owner, mode, seed=seed)
        if game.seed == YACHT_SEED and mode != "rush" and not game.log_length:
            moves.act(game, ROLL)
            if mode != "two_player" and random.random() < 0.3:
                moves.act(game, Action(Kind.HINT))
            moves.act(game, score(random.choice(["yacht", "four_of_a_kind"])))
        choose = at_random(random) if mode == "rush" or random.random() < 0.5 else best
        fate = random.choice(["finish"] * 4 + ["abandon", "leave open"])
        whole = fate == "finish" and mode != "rush"
        play_on(game, choose, turns=None if whole else random.randint(1, 8))
        if fate == "abandon" and game.logged_status == "playing":
            abandon(game)


def count_from_log(games, now):
    """Reads only a game's mode and start, and its moves."""
    results, marks, faces = [], [], Counter()
    abandoned = yachts = 0
    for game in games.order_by("started_at"):
        moves = list(Move.objects.filter(game=game).order_by("sequence"))
        kinds = {move.kind for move in moves}
        commits = [move for move in moves if move.kind in ("score", "bank")]
        own = [move for move in commits if move.seat == 0]
        if game.mode == "rush":
            is_finished = "abandon" not in kinds and now >= game.started_at + timedelta(seconds=60)
        else:
            is_finished = len(commits) == ROUNDS[game.mode]
        if is_finished:
            total = sum(move.points for move in own)
            results.append((total, sum(move.points for move in commits) - total, "hint" in kinds))
        abandoned += "abandon" in kinds
        yachts += sum(move.category == "yacht" and move.points == 50 for move in own)
        marks += [move.points > 0 for move in own]
        if not is_finished or game.mode == "rush":
            marks.append(False)
        for move in moves:
            if move.kind == "roll" and move.seat == 0:
                faces.update(f for die, f in enumerate(move.dice) if str(die) not in move.held)
    scores = [total for total, _, _ in results]
    figures = {
        "played": len(scores),
        "abandoned": abandoned,
        "average": mean(scores) if scores else None,
        "average_last_10": mean(scores[-10:]) if scores else None,
        "best": max((total for total, _, coached in results if not coached), default=None),
        "yachts": yachts,
        "best_streak": max((len(list(run)) for scored, run in groupby(marks) if scored), default=0),
    }
    if games.filter(mode="two_player").exists():
        signs = Counter((total > rival) - (total < rival) for total, rival, _ in results)
        figures |= {"wins": signs[1], "losses": signs[-1], "draws": signs[0]}
    return figures, scores, [faces[face] for face in "123456"]


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.slow
@pytest.mark.usefixtures("frequent_subtotals")
def test_every_figure_equals_a_separate_count(clock, ann, guest, seed):
    play_a_history(Random(seed), clock, ann, guest)
    games, now = Game.objects.of(Identity(ann.pk)), time.now()
    assert games.count() == Game.objects.count()
    for group in stats.GROUPS.values():
        expected, scores, faces = count_from_log(group.within(games), now)
        found, recent = figures(group.key), stats.recent(games, group, now)
        assert {name: found[name] for name in expected} == pytest.approx(expected)
        assert recent.scores == scores[::-1]
        assert [sum(game[face] for game in recent.faces) for face in range(6)] == faces
        assert [sum(points.values()) for points in recent.points] == scores[::-1]


def figures(key):
    games, group, now = Game.objects.all(), stats.GROUPS[key], time.now()
    totals = add_up(Identity(games[0].player.user_id), now).totals
    return stats.figures(totals, group, stats.latest_scores(games, group, now))


def test_five_alike_is_a_yacht_only_when_scored_as_one(ann):
    for category in ("four_of_a_kind", "yacht"):
        game = start(ann, seed=YACHT_SEED, roll=True)
        moves.act(game, score(category))
        abandon(game)
    assert figures("classic")["yachts"] == 1


def test_a_coached_game_counts_but_sets_no_best_and_no_figures_on_choices(ann):
    plain = finished(ann)
    coached = start(ann, roll=True)
    moves.act(coached, Action(Kind.HINT))
    play_on(coached, best)
    assert coached.score > plain.score
    found = figures("classic")
    assert (found["played"], found["best"]) == (2, plain.score)
    assert found["average"] == (plain.score + coached.score) / 2
    assert len(stats.recent(Game.objects.all(), stats.GROUPS["classic"], time.now()).choices) == 1


def test_daily_replays_stand_apart(clock, ann):
    first, replay = finished(ann, "daily"), finished(ann, "daily", best)
    assert (figures("daily")["best"], figures("daily_replays")["best"]) == (first.score, 198)
    recent = stats.recent(Game.objects.all(), stats.GROUPS["daily_replays"], time.now())
    assert (recent.scores, recent.choices) == ([replay.score], [])


def test_a_rush_counts_once_its_time_is_out_though_no_browser_said_so(clock, ann):
    game = play_on(start(ann, "rush"), turns=3)
    assert figures("rush")["played"] == 0
    clock.shift(timedelta(seconds=60))
    assert (figures("rush")["played"], figures("rush")["best"]) == (1, game.score)


def test_pictures_cover_only_the_latest_games(clock, ann, monkeypatch):
    monkeypatch.setattr(stats, "WINDOW", 2)
    scores = []
    for seed in "abc":
        clock.shift(1)
        scores.append(finished(ann, seed=seed).score)
    recent = stats.recent(Game.objects.all(), stats.GROUPS["classic"], time.now())
    assert (recent.scores, figures("classic")["played"]) == ([scores[2], scores[1]], 3)
