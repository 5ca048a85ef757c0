"""Seeded players of the Daily, honest and not, and how often the evidence flags them."""

from datetime import timedelta
from itertools import accumulate, pairwise, product
from random import Random
from statistics import fmean
from typing import NamedTuple

from games.rules import Action, Kind, daily, face
from games.solver import Position
from games.solver.foresight import FLAWLESS_GAMES, GAME_FLAG, PLAYER_FLAG, Logs, evidence, weigh
from games.solver.hands import hand_row
from games.solver.par import perfect_game, play_out
from games.solver.rehearsal import following
from games.solver.review import review_seat

PLANS = sorted(product(range(3), repeat=5), key=sum)  # how often each die is rerolled


def by_the_odds(skill, random):
    """Makes the best choice this often, and otherwise any of the best six."""

    def choose(state):
        position = Position.of(state)
        if random.random() < skill:
            return position.best.action
        return random.choice(position.top_options(6)).action

    return choose


def to_the_best_hand(state):
    """Knows every face of this turn, and steers to the hand that is worth most."""
    position, turn, rerolls = Position.of(state), len(state.turns), len(state.rolls) - 1
    faces = [[face(state.seed, die, turn, n) for n in range(3)] for die in range(5)]
    worth = position.turn.by_commit.max(axis=0)
    plan = max(PLANS, key=lambda plan: worth[hand_row(map(list.__getitem__, faces, plan))])
    if rerolls < max(plan):
        return Action(Kind.ROLL, held=tuple(die for die in range(5) if plan[die] <= rerolls))
    return max(map(position.commit, position.turn.open), key=lambda option: option.value).action


def honest(skill):
    return lambda day, random: play_out(day, by_the_odds(skill, random))


def looking_ahead(turns):
    """On this many turns of the 13, with best play on the rest."""

    def play(day, random):
        known, blind = random.sample(range(13), turns), by_the_odds(1, random)
        return play_out(day, lambda s: to_the_best_hand(s) if len(s.turns) in known else blind(s))

    return play


def perfect(day, random):
    return play_out(day, following(perfect_game(day)))


def best_of_three(day, random):
    return max((honest(0.8)(day, random) for _ in range(3)), key=lambda state: state.totals)


HONEST = {"best play": honest(1), "80% best": honest(0.8), "40% best": honest(0.4)}


def taps(state):
    """The fewest taps that play this game: rolls, holds, releases, and each category once."""
    holds = (pairwise(set(roll.held) for roll in turn.rolls) for turn in state.turns)
    return state.step + sum(len(old ^ new) for turn in holds for old, new in turn)


def costs_and_taps(play, games):
    """What each game lost to choices, and the taps that it took, on consecutive dates."""
    random = Random(0)
    states = [play(daily.FIRST_DAY + timedelta(n), random) for n in range(games)]
    return [review_seat(state, 0).cost for state in states], [taps(state) for state in states]


def flawless_share(costs, limit, days=30):
    """The share of players, each with `days` of these games, with a run that lost so little."""
    players = [costs[n : n + days] for n in range(0, len(costs), days)]
    runs = range(days - FLAWLESS_GAMES + 1)
    return fmean(any(sum(own[n : n + FLAWLESS_GAMES]) <= limit for n in runs) for own in players)


class Rates(NamedTuple):
    games: float
    players: float  # flagged after any of their days
    score: float


def simulate(play, players, days):
    """Each player has dates of their own, or those who play alike would share one result."""
    random, games, flagged_players, points = Random(0), [], 0, 0
    for player in range(players):
        dates = [daily.FIRST_DAY + timedelta(player * days + n) for n in range(days)]
        states = [play(day, random) for day in dates]
        weighed = [weigh(state, review_seat(state, 0)) for state in states]
        so_far = accumulate(weighed, lambda *two: Logs.total(two))
        flagged_players += any(evidence(logs.strength) >= PLAYER_FLAG for logs in so_far)
        games += [evidence(logs.strength) >= GAME_FLAG for logs in weighed]
        points += sum(state.totals[0] for state in states)
    return Rates(sum(games) / len(games), flagged_players / players, points / len(games))
