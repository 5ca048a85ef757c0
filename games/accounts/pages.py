"""What a player is told before they use a link, and before and after a guest's games move."""

from typing import Any

from django.utils.safestring import SafeString
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from games.challenges.queries import last_name_given
from games.core.games import games_of
from games.lib import time
from games.lib.formatting import dated
from games.models import DeviceLink, Game, Identity, User

_GAMES_SHOWN = 5


def qr_code(address: str) -> SafeString | None:
    """Draws the address as a QR code. Returns None if it is too long for one."""
    import segno  # here, since loading it would slow every start

    try:
        code = segno.make_qr(address)
    except segno.DataOverflowError:
        return None
    return SafeString(code.svg_inline(omitsize=True, light="#fff", svgclass=None, lineclass=None))


def arrival_page(link: DeviceLink, here: Identity, account: User | None) -> dict[str, Any]:
    """Says who this browser will become, and what happens to its own games."""
    user, there = link.player.user, Identity(link.player.user_id, link.player.guest_key or "")
    name = user.username if user else last_name_given(there)
    if here == there:
        return {
            "name": name,  # who this browser will be; empty for a guest who has given none
            "sentences": [_("You’re already that player here.")],
            "replaces": None,  # the account that would be signed out
        }
    if user and account:
        sentence = _("This signs %(name)s out here. Their games stay in their own account.")
        return {"name": name, "sentences": [sentence % {"name": account}], "replaces": account}
    if account:
        sentences = [
            _to_the_account(there),
            _("To keep playing in the other browser, sign in there."),
        ]
        return {"name": account.username, "sentences": sentences, "replaces": None}
    if user:
        return {"name": name, "sentences": [_own_link_only()], "replaces": None}
    sentences = [_from_here(here), _own_link_only()]
    return {"name": name, "sentences": sentences, "replaces": None}


def _own_link_only() -> str:
    return _("Only continue if you made this link yourself.")


def _to_the_account(guest: Identity) -> str:
    games = games_of(guest).count()
    return ngettext(
        "%(games)d game from the other browser moves to your account.",
        "%(games)d games from the other browser move to your account.",
        games,
    ) % {"games": games}


def _from_here(here: Identity) -> str:
    if not (games := games_of(here).count()):
        return _("Both browsers will have the same games.")
    return ngettext(
        "We’ll add the game from this browser.",
        "We’ll add this browser’s %(games)d games.",
        games,
    ) % {"games": games}


def question_page(guest: Identity) -> dict[str, Any]:
    """The guest's latest games, and how many more there are."""
    games, now = games_of(guest), time.now()
    latest = [(game, game.status(now)) for game in games.order_by("-last_move_at")[:_GAMES_SHOWN]]
    return {"games": latest, "more": games.count() - len(latest)}


def played_in_both(count: int) -> str:
    return ngettext(
        "%(count)d game was played in both browsers. History shows the second as a replay.",
        "%(count)d games were played in both browsers. History shows the later ones as replays.",
        count,
    ) % {"count": count}


def games_came(count: int) -> str:
    return ngettext(
        "We’ve added your %(count)d guest game.",
        "We’ve added your %(count)d guest games.",
        count,
    ) % {"count": count}


def which_stands(game: Game, *, is_guests: bool) -> str:
    """Says which of two attempts at one Daily or challenge counts."""
    day = {"day": dated(game.date or time.local_day(game.started_at), "j F")}
    if game.date and is_guests:
        return _("You played the %(day)s Daily twice. Your guest game counts.") % day
    if game.date:
        return _("You played the %(day)s Daily twice. Your account’s game counts.") % day
    if is_guests:
        return _("You played a challenge twice. Your guest game from %(day)s counts.") % day
    return _("You played a challenge twice. Your account’s game from %(day)s counts.") % day


def older_duplicates(count: int) -> str:
    return ngettext(
        "%(count)d older game was played twice too. History shows the second as a replay.",
        "%(count)d older games were played twice too. History shows the later ones as replays.",
        count,
    ) % {"count": count}
