"""What the board says: the next thing to do, and what just happened."""

from collections.abc import Iterable, Sequence

from games.rules import State
from games.rules.cards import YACHT
from games.solver import Option, Position


def listed(faces: Iterable[int]) -> str:
    return ", ".join(map(str, faces))


def joined(names: Sequence[str]) -> str:
    *others, last = names
    return f"{', '.join(others)} and {last}" if others else last


def column_names(names: Sequence[str], room: int = 4) -> list[str]:
    """Shortens the seats' names to `room` characters for column heads, keeping them distinct."""
    short = [_shortened(name, room) for name in names]
    numbered = [f"{name[0]}{seat}" for seat, name in enumerate(names, start=1)]
    mixed = [numbered[seat] if short.count(each) > 1 else each for seat, each in enumerate(short)]
    return mixed if len(set(mixed)) == len(mixed) else numbered


def _shortened(name: str, room: int) -> str:
    if len(name) <= room:
        return name
    parts = name.split()
    return ("".join(part[0] for part in parts) if len(parts) > 1 else name)[:3]


def last_commit(state: State, names: Sequence[str]) -> str:
    turn = state.turns[-1]
    if state.mode.banks:
        return f"Banked {turn.points} for {turn.category.name}."
    who = f"{names[turn.seat]} scored" if names else "Scored"
    return f"{who} {turn.points} in {turn.category.name}."


def prompt(state: State, names: Sequence[str]) -> str:
    if state.paused:
        return "Paused. Resume to restart the clock."
    if not state.rolls:
        next_up = f"{names[state.seat]}, roll the dice." if names else "Roll the dice."
        return f"{last_commit(state, names)} {next_up}" if state.turns else next_up
    if YACHT.score(state.dice) and (state.mode.banks or YACHT not in state.filled(state.seat)):
        return "Five alike! Bank it." if state.mode.banks else "Five alike! Pick Yacht for 50."
    if state.mode.banks and state.turns and len(state.rolls) == 1:
        return last_commit(state, names)  # Bank rolled this hand, so there was no pause to say it
    commit = "bank" if state.mode.banks else "pick a category"
    if state.can_hold:
        return f"Hold the dice you like and roll again, or {commit}."
    return f"No rolls left: {commit}."


def invitation(state: State) -> str:
    if state.mode.timed:
        return "Bank all you can. Play starts the clock."
    if state.mode.has_rivals:
        return "Name the players, pick a card, and roll."
    if state.mode.dated:
        return "Everyone gets the same dice. Roll to begin."
    return "Roll the dice to begin."


def announcement(state: State, names: Sequence[str] = ()) -> str:
    """What a screen reader needs besides the prompt, since it cannot see the tray change."""
    if not state.rolls and state.turns and len(names) > 2:
        totals = zip(names, state.totals, strict=True)
        return f"Totals: {', '.join(f'{name} {total}' for name, total in totals)}."
    if not state.rolls:
        return f"Total {' to '.join(map(str, state.totals))}." if state.turns else ""
    held = f" Holding {listed(state.dice[die] for die in state.held)}." if state.held else ""
    return f"Roll {len(state.rolls)} of 3: {listed(state.dice)}.{held}"


def describe(position: Position, option: Option) -> str:
    if option.category:
        return f"Score {option.category.score(position.dice)} in {option.category.name}"
    return f"Hold {listed(position.kept(option))}" if option.hold else "Reroll all five"


def cost(points: float) -> str:
    """Writes a cost to a tenth of a point, but never as 0.0 for a choice that cost something."""
    return "under 0.1" if points and not round(points, 1) else f"{points:.1f}"


def how_often(chance: float) -> str:
    """Writes a chance as a percentage.

    Only what is certain reads 100%, and only what is impossible 0%.
    """
    if 0 < chance < 0.005:
        return "under 1%"
    return "over 99%" if 0.995 <= chance < 1 - 1e-9 else f"{chance:.0%}"
