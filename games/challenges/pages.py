"""A challenge's page and its JSON, and what it adds to an entry's result sheet."""

from collections.abc import Callable, Iterable
from datetime import datetime
from typing import Any, NamedTuple

from django.utils.translation import gettext as _

from games.challenges.queries import (
    RankedEntry,
    entries_of,
    may_close,
    standing_rematch,
    visible_challenge,
)
from games.core import counting, disclosure
from games.core.games import is_player, name_of
from games.core.ranking import Unranked
from games.daily.places import OwnPlace
from games.models import Challenge, Game, Identity
from games.rules import Status, fingerprint


class Row(NamedTuple):
    entry: RankedEntry
    is_guest: bool  # and their name does not say so
    can_compare: bool


def own_entry(entries: list[RankedEntry]) -> RankedEntry | None:
    """The visitor's entry. Of two that a sign-in left them, it is one in play, or the better."""
    return min((entry for entry in entries if entry.is_own), key=has_ended, default=None)


def others_results(entries: Iterable[RankedEntry]) -> int:
    return sum(not entry.is_own and entry.score is not None for entry in entries)


def place_of(own: RankedEntry | None, entries: list[RankedEntry]) -> OwnPlace | None:
    ranks = [entry.rank for entry in entries if entry.rank]
    if not (own and own.rank):
        return None
    return OwnPlace(own.rank, len(ranks), is_held=True, is_tied=ranks.count(own.rank) > 1)


def has_ended(entry: RankedEntry | None) -> bool:
    return entry is not None and entry.game.logged_status != Status.PLAYING


def challenge_page(
    challenge: Challenge,
    who: Identity,
    now: datetime,
    absolute: Callable[[str], str],
    *,
    name: str,
    refusal: str,
) -> dict[str, Any]:
    entries = entries_of(challenge, who)
    own, is_closed = own_entry(entries), challenge.is_closed(now)
    maker, link = (
        name_of(challenge.maker, challenge.maker_name),
        absolute(challenge.get_absolute_url()),
    )
    hidden = disclosure.why_challenge_seed_hidden(challenge, own.game if own else None, now)
    title = (
        _("%(name)s’s Yacht Dice challenge")
        if is_closed
        else _("%(name)s challenges you to Yacht Dice")
    )
    invitation = (
        _("Can you beat my %(score)d at Yacht Dice? You get the same dice: %(link)s")
        if own and own.rank
        else _("Play me at Yacht Dice! We get the same dice: %(link)s")
    )
    return {
        "challenge": challenge,
        "maker": maker,
        "is_maker": is_player(challenge.maker, who),
        "can_close": not is_closed and may_close(who, challenge),
        "is_closed": is_closed,
        "title": title % {"name": maker},  # these two are also what a link to it unfurls with
        "summary": _summary(entries, is_closed),
        "rows": [
            Row(
                each,
                _is_unmarked_guest(each),
                has_ended(own) and has_ended(each) and not each.is_own and bool(each.game.pk),
            )
            for each in entries
        ],
        "own": own,
        "place": place_of(own, entries),
        "rematch": standing_rematch(challenge, now) if own else None,
        "link": link,
        "invitation": invitation % {"score": own and own.score, "link": link},
        "fingerprint": fingerprint(challenge.seed),
        "seed": None if hidden else challenge.seed,
        "seed_hidden": hidden,
        "name": name,
        "refusal": refusal,
    }


def _is_unmarked_guest(entry: RankedEntry) -> bool:
    return not entry.game.player.user_id and entry.name == entry.game.entrant_name


def _summary(entries: list[RankedEntry], is_closed: bool) -> str:
    leaders = [entry for entry in entries if entry.rank == 1]
    if not leaders:
        return _("Nobody finished in time.") if is_closed else _("Nobody has set a score yet.")
    lead = {"name": leaders[0].name, "score": leaders[0].score, "players": len(leaders)}
    if is_closed and len(leaders) > 1:
        return _("%(players)d players tied for first with %(score)d.") % lead
    if is_closed:
        if _is_unmarked_guest(leaders[0]):  # or an account of that name would seem to have won
            lead["name"] = _("%(name)s (guest)") % lead
        return _("%(name)s won with %(score)d.") % lead
    if [each.is_own for each in leaders] == [True]:
        return _("Your %(score)d is the score to beat.") % lead
    if len(leaders) > 1:
        return _("The score to beat is %(score)d.") % lead
    return _("%(name)s leads with %(score)d.") % lead


def challenge_json(challenge: Challenge, who: Identity, now: datetime) -> dict[str, Any]:
    entries = entries_of(challenge, who)
    own = own_entry(entries)
    hidden = disclosure.why_challenge_seed_hidden(challenge, own.game if own else None, now)
    return {
        "mode": challenge.mode,
        "closed": challenge.is_closed(now),
        "seed_sha256": fingerprint(challenge.seed),
        "seed": None if hidden else challenge.seed,
        "entries": [
            {
                "rank": each.rank,
                "name": each.name,
                "score": each.score,
                "status": each.game.logged_status,
            }
            for each in entries
        ],
    }


class ChallengeResult(NamedTuple):
    url: str
    place: OwnPlace | None  # None until there is someone to be placed against
    to_beat: RankedEntry | None  # the best of the others
    remark: str
    results: int = 0  # other people's finished entries, which the place takes in


def challenge_result(game: Game, who: Identity) -> ChallengeResult | None:
    """What the game's challenge adds to its result sheet.

    Returns None if there is no challenge, or it belongs to a club that the player has left.
    """
    challenge = visible_challenge(who, game.challenge.uuid) if game.challenge else None
    if challenge is None:
        return None
    url, entries = challenge.get_absolute_url(), entries_of(challenge, who)
    own = next((each for each in entries if each.game == game), None)
    if own is None:
        remark = (
            _("You weren’t in the club when this closed, so your game isn’t listed.")
            if counting.is_first_attempt(game)
            else _("You’d already played this challenge, so this game isn’t listed.")
        )
        return ChallengeResult(url, None, None, remark)
    rival = next((each for each in entries if each.rank and not each.is_own), None)
    remark = (
        _("You finished after it closed, so this game isn’t ranked.")
        if own.unranked is Unranked.LATE
        else ""
    )
    place = place_of(own, entries) if rival else None
    return ChallengeResult(url, place, rival, remark, others_results(entries))
