"""Players who go by rules of thumb, as people do, and what each habit costs them."""

from math import exp
from random import Random

from games.rules import Action, Kind
from games.rules.cards import UPPER
from games.solver import Position
from games.solver.habits import costliest_habits, costs_by_habit
from games.solver.review import review_seat
from tests.strategies import ROLL, open_categories, score, whole_game

CARDS = ("classic", "traditional")
LAST_RESORTS = ({"wrong_sacrifice"}, {"low_faces", "high_faces"})
ANY_DICE = {"chance", "choice"}
RUNS = {
    "large_straight": [{2, 3, 4, 5, 6}, {1, 2, 3, 4, 5}],
    "small_straight": [{2, 3, 4, 5}, {3, 4, 5, 6}, {1, 2, 3, 4}],
    "big_straight": [{2, 3, 4, 5, 6}],
    "little_straight": [{1, 2, 3, 4, 5}],
}
# What a seasoned player hopes for. Any other category is worth about 15.
HOPES = {each.key: 2.5 * face for face, each in enumerate(UPPER, start=1)}
HOPES |= {"chance": 23, "choice": 23, "three_of_a_kind": 17, "four_of_a_kind": 11, "yacht": 8}


def hold(state, faces):
    left, held = list(faces), []
    for die, face in enumerate(state.dice):
        if face in left:
            left.remove(face)
            held.append(die)
    return Action(Kind.ROLL, held=tuple(held))


def points(state):
    return {key: state.mode.card.category(key).score(state.dice) for key in open_categories(state)}


def is_open(state, face):
    return UPPER[face - 1].key in open_categories(state)


def all_of(state, face):
    return [face] * state.dice.count(face)


def commonest(state, faces=None):
    return all_of(state, max(faces or state.dice, key=lambda face: (state.dice.count(face), face)))


def longest_run(state):
    """The most faces towards a straight that is open."""
    runs = [run for key in open_categories(state) for run in RUNS.get(key, ())]
    return max((run & set(state.dice) for run in runs), key=len, default=set())


def two_pairs(state):
    pairs = [face for face in set(state.dice) if state.dice.count(face) == 2]
    return pairs * 2 if len(pairs) == 2 and "full_house" in open_categories(state) else []


def _has_a_pattern(state):
    return any(each for key, each in points(state).items() if key in {*RUNS, "full_house", "yacht"})


def _most_points(state):
    return score(max(points(state), key=points(state).get))


def _against_hopes(state):
    offered = points(state)
    return score(max(offered, key=lambda key: offered[key] - HOPES.get(key, 15)))


def _wanted(state):
    faces = [face for face in state.dice if is_open(state, face) or state.dice.count(face) >= 3]
    return commonest(state, faces)


def _by_thumb(keep, commit, content=_has_a_pattern):
    def choose(state):
        faces = keep(state) if state.can_hold and not content(state) else state.dice
        return commit(state) if len(faces) == len(state.dice) else hold(state, faces)

    return lambda random: choose


def _run_of(length, otherwise):
    return lambda state: run if len(run := longest_run(state)) >= length else otherwise(state)


def _by_feel(random):
    """Takes any option, and the more it gives up the less often."""

    def choose(state):
        position = Position.of(state)
        options = position.top_options(8)
        return random.choices(options, [exp(-position.cost(o) / 1.5) for o in options])[0].action

    return choose


TYPICAL = {
    "beginner": _by_thumb(commonest, _most_points),
    "hasty": _by_thumb(_run_of(4, commonest), _most_points, lambda s: max(points(s).values()) > 19),
    "pattern hunter": _by_thumb(_run_of(3, lambda s: two_pairs(s) or commonest(s)), _against_hopes),
    "seasoned": _by_thumb(_run_of(4, lambda s: two_pairs(s) or _wanted(s)), _against_hopes),
    "by feel": _by_feel,
}


def reviews(choose, card, name, games):
    """Seeded by the name, so that each player has dice of their own."""
    for number in range(games):
        ended = whole_game(card, f"{name}-{number}", lambda s: choose(s) if s.rolls else ROLL)
        yield review_seat(ended, 0)


def typical_costs(name, card, games):
    played = reviews(TYPICAL[name](Random(0)), card, name, games)
    return costliest_habits([costs_by_habit(review) for review in played])


def share_of_last_resorts(costs):
    """Of the cost: the commits that met no other test, or the holds, whichever is more."""
    total = sum(costly.cost for costly in costs)
    return max(sum(x.cost for x in costs if x.habit.key in keys) for keys in LAST_RESORTS) / total
