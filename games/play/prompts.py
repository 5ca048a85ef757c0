"""What the board says: the next thing to do, and what just happened."""

from collections.abc import Sequence

from django.utils.translation import gettext as _

from games.lib.formatting import listed
from games.rules import State
from games.rules.cards import YACHT
from games.rules.translation import translated


def column_names(names: Sequence[str], room: int) -> list[str]:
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
    scored = {"points": turn.points, "category": translated(turn.category.name)}
    if state.mode.banks:
        return _("Banked %(points)d for %(category)s.") % scored
    if names:
        return _("%(name)s scored %(points)d in %(category)s.") % {
            "name": names[turn.seat],
            **scored,
        }
    return _("Scored %(points)d in %(category)s.") % scored


def prompt(state: State, names: Sequence[str]) -> str:
    banks = state.mode.banks
    if state.paused:
        return _("Paused. Resume to restart the clock.")
    if not state.rolls:
        next_up = (
            _("%(name)s, roll the dice.") % {"name": names[state.seat]}
            if names
            else _("Roll the dice.")
        )
        return f"{last_commit(state, names)} {next_up}" if state.turns else next_up
    if YACHT.score(state.dice) and (banks or YACHT not in state.filled(state.seat)):
        return _("Five of a kind! Bank it.") if banks else _("Yacht! Take it for 50.")
    if banks and state.turns and len(state.rolls) == 1:
        return last_commit(state, names)  # Bank rolled this hand, so there was no pause to say it
    if not state.can_hold:
        return _("No rolls left: bank.") if banks else _("No rolls left: pick a category.")
    if banks:
        return _("Hold the dice you like and roll again, or bank.")
    return _("Hold the dice you like and roll again, or pick a category.")


def invitation(state: State) -> str:
    if state.mode.timed:
        return _("Bank all you can. Tap Play to start.")
    if state.mode.has_rivals:
        return _("Add names, choose a scorecard and roll.")
    if state.mode.dated:
        return _("Everyone gets the same dice. Roll to begin.")
    return _("Score all you can. Roll to begin.")


def announcement(state: State, names: Sequence[str]) -> str:
    """What a screen reader needs besides the prompt, since it cannot see the tray change."""
    if state.rolls:
        roll = {"number": len(state.rolls), "dice": listed(state.dice)}
        if not state.held:
            return _("Roll %(number)d of 3: %(dice)s.") % roll
        roll["held"] = listed(state.dice[die] for die in state.held)
        return _("Roll %(number)d of 3: %(dice)s. Holding %(held)s.") % roll
    if not state.turns:
        return ""
    if len(names) > 2:
        totals = (f"{name} {total}" for name, total in zip(names, state.totals, strict=True))
        return _("Totals: %(totals)s.") % {"totals": ", ".join(totals)}
    if len(state.totals) == 1:
        return _("Total %(total)d.") % {"total": state.totals[0]}
    return _("Total %(first)d to %(second)d.") % {
        "first": state.totals[0],
        "second": state.totals[1],
    }
