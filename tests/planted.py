"""Players who play best except for one habit. Each is put in terms of dice and card alone.

A habit gives its action where it applies, and otherwise None.
"""

from games.rules import Kind
from games.solver import Position
from games.solver.habits import costliest_habits, costs_by_habit
from tests.strategies import best, score
from tests.typical import (
    ANY_DICE,
    all_of,
    commonest,
    hold,
    is_open,
    longest_run,
    points,
    reviews,
    two_pairs,
)


def _would_roll(state):
    return best(state).kind is Kind.ROLL


def _would_hold(state):
    return [state.dice[die] for die in best(state).held]


def _best_of(state, wanted):
    options = [each for each in Position.of(state).top_options(99) if wanted(each)]
    return options[0].action if options else None


def _holding(keep):
    """For a habit that only changes which dice are held."""

    def habit(state):
        faces = keep(state) if _would_roll(state) else None
        return None if faces is None or len(faces) == 5 else hold(state, faces)

    return habit


def _scoring(pick):
    """For a habit that only changes where a finished hand goes."""

    def habit(state):
        key = None if _would_roll(state) else pick(state, points(state))
        return key and score(key)

    return habit


def stops_at_twenty(state):
    if _would_roll(state) and max(points(state).values()) >= 20:
        return _best_of(state, lambda option: option.category)
    return None


def uses_every_roll(state):
    if state.can_hold and not _would_roll(state):
        return _best_of(state, lambda option: not option.category)
    return None


@_scoring
def puts_the_first_poor_hand_in_chance(state, offered):
    is_poor = offered[best(state).category] < 10
    return min(ANY_DICE & set(offered), default=None) if is_poor else None


def keeps_chance_for_last(state):
    if best(state).category in ANY_DICE:
        return _best_of(state, lambda each: each.category and each.category.key not in ANY_DICE)
    return None


@_scoring
def takes_the_most_points(state, offered):
    """Chance apart, which they use well."""
    if best(state).category in ANY_DICE:
        return None
    return max((key for key in offered if key not in ANY_DICE), key=offered.get)


@_scoring
def crosses_out_from_the_bottom(state, offered):
    zeros = [key for key in offered if not offered[key]]
    return zeros[-1] if zeros and offered[best(state).category] < 5 else None


@_scoring
def fills_the_top_of_the_card_first(state, offered):
    """Three or more alike go in their own row, whatever else they make."""
    face, *others = commonest(state)
    row = state.mode.card.categories[face - 1].key
    return row if len(others) >= 2 and row in offered else None


@_holding
def goes_for_any_three_of_a_straight(state):
    is_set_on_one = len(set(_would_hold(state))) >= 3
    return run if len(run := longest_run(state)) >= 3 and not is_set_on_one else None


@_holding
def only_collects_dice_alike(state):
    return commonest(state) if len(set(_would_hold(state))) >= 3 else None


@_holding
def builds_straights_from_the_ends(state):
    """Going for a straight, keeps any 1 or 6 as well, or else only three of the run."""
    run = set(_would_hold(state))
    if len(run) < 3:
        return None
    ends = {1, 6} & set(state.dice) - run
    return run | {min(ends)} if ends and len(run) == 3 else sorted(run)[:3]


@_holding
def always_holds_two_pairs(state):
    return two_pairs(state) or None


@_holding
def never_holds_two_pairs(state):
    return commonest(state) if two_pairs(state) and len(set(_would_hold(state))) == 2 else None


@_holding
def collects_without_reading_the_card(state):
    faces = commonest(state)
    return faces if len(faces) >= 2 and len(set(_would_hold(state))) <= 1 else None


@_holding
def collects_the_lowest_face_needed(state):
    needed = [face for face in state.dice if face <= 3 and is_open(state, face)]
    return all_of(state, min(needed)) if needed and len(set(_would_hold(state))) == 1 else None


@_holding
def collects_the_highest_face_needed(state):
    needed = [face for face in state.dice if face >= 4 and is_open(state, face)]
    return all_of(state, max(needed)) if needed and len(set(_would_hold(state))) == 1 else None


@_holding
def keeps_a_high_die_on_the_side(state):
    faces = _would_hold(state)
    spare = max(set(state.dice) - set(faces), default=0)
    return [*faces, spare] if len(faces) >= 2 and len(set(faces)) == 1 and spare >= 5 else None


@_holding
def starts_again_with_less_than_three(state):
    return [] if len(state.rolls) == 1 and len(_would_hold(state)) < 3 else None


@_holding
def holds_the_lowest_face_whatever_else(state):
    return all_of(state, min(state.dice))


@_holding
def holds_any_low_pair(state):
    return next((all_of(state, face) for face in (1, 2, 3) if state.dice.count(face) >= 2), None)


def never_takes_the_third_roll(state):
    return _best_of(state, lambda option: option.category) if len(state.rolls) == 2 else None


# Habits so blunt that they also break straights and ignore the card, and must still be named.
BLUNT = [
    ("low_faces", holds_the_lowest_face_whatever_else),
    ("low_faces", holds_any_low_pair),
    ("stopping_early", never_takes_the_third_roll),
    ("chasing_straight", _holding(lambda state: longest_run(state) or None)),
    ("overlooking_straight", _holding(commonest)),
]
PLANTED = {
    "stopping_early": stops_at_twenty,
    "rolling_on": uses_every_roll,
    "early_chance": puts_the_first_poor_hand_in_chance,
    "late_chance": keeps_chance_for_last,
    "grabbing_points": takes_the_most_points,
    "wrong_sacrifice": crosses_out_from_the_bottom,
    "passing_up": fills_the_top_of_the_card_first,
    "chasing_straight": goes_for_any_three_of_a_straight,
    "overlooking_straight": only_collects_dice_alike,
    "wrong_run": builds_straights_from_the_ends,
    "chasing_full_house": always_holds_two_pairs,
    "overlooking_full_house": never_holds_two_pairs,
    "filled_faces": collects_without_reading_the_card,
    "low_faces": collects_the_lowest_face_needed,
    "high_faces": collects_the_highest_face_needed,
    "spare_dice": keeps_a_high_die_on_the_side,
    "too_few_dice": starts_again_with_less_than_three,
}


def player_with(habit):
    return lambda state: habit(state) or best(state)


def first_habit(habit, card, player, games=30):
    played = reviews(player_with(habit), card, player, games)
    costs = costliest_habits([costs_by_habit(review) for review in played])
    return costs[0].habit.key if costs else None
