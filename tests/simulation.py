"""Seeded players of the Daily, honest and not, and how often the evidence flags them."""

from datetime import timedelta
from itertools import accumulate, product
from random import Random
from typing import NamedTuple

from games.rules import Action, Kind, daily, face
from games.solver import Position
from games.solver.foresight import GAME_FLAG, PLAYER_FLAG, Logs, evidence, weigh
from games.solver.hands import hand_row
from games.solver.par import perfect_game
from games.solver.rehearsal import following, play_out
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
