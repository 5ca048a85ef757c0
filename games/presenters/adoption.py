"""What a player is told of their games as a guest, after signing in."""

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from games.lib import time
from games.lib.formatting import dated
from games.models import Game


def games_came(count: int) -> str:
    return ngettext(
        "Your %(count)d game as a guest came with you.",
        "Your %(count)d games as a guest came with you.",
        count,
    ) % {"count": count}


def which_stands(game: Game, *, is_guests: bool) -> str:
    """Says which of two attempts at one Daily or challenge counts."""
    day = {"day": dated(game.date or time.local_day(game.started_at), "j F")}
    if game.date and is_guests:
        return _("You played the Daily of %(day)s twice. Your game as a guest stands.") % day
    if game.date:
        return _("You played the Daily of %(day)s twice. Your account’s game stands.") % day
    if is_guests:
        return _("You entered a challenge twice. Your entry of %(day)s as a guest stands.") % day
    return _("You entered a challenge twice. Your account’s entry of %(day)s stands.") % day


def others_met(count: int) -> str:
    return ngettext(
        "%(count)d older game was also played twice. History marks the replay.",
        "%(count)d older games were also played twice. History marks the replays.",
        count,
    ) % {"count": count}
