"""Making a challenge, entering it and closing it."""

import secrets
from uuid import UUID, uuid4

from django.db.models import Q
from django.utils.crypto import salted_hmac

from games import moves
from games.challenges.queries import may_close, names_taken, standing_rematch
from games.core import counting, deleting
from games.core.counting import why_no_challenge
from games.core.deleting import forget_subtotals
from games.core.ranking import listed_entries
from games.core.transactions import lock_again, lock_all, lock_player, queued_transaction
from games.lib import time
from games.lib.names import passes_for
from games.models import Challenge, Club, Game, Identity, Player
from games.models.challenge import is_open
from games.models.player import check_name
from games.rules import Action, Kind, Mode, Refusal, Status
from games.web import limits

OPEN_CHALLENGES = 50  # for each maker
ENTRIES = 500  # for each challenge: a full club
_DESERTED_A_STEP = 100
_SALT = "games.services.challenges"  # never change it: ids in open forms follow from it
_EITHER_CARD = "the Traditional or the Classic card"


class Unsuitable(Refusal):
    sentence = "You can only make a challenge from {what}."
    wordings = {"what": (_EITHER_CARD, *counting.NoChallenge)}


class AlreadyAChallenge(Refusal):
    sentence = "That game’s dice are already in a challenge. Start one with new dice instead."


class TooManyChallenges(Refusal):
    sentence = f"You have {OPEN_CHALLENGES} challenges open, which is the limit. Close one first."


class Closed(Refusal):
    sentence = "This challenge has closed, so nobody else can join."


class Full(Refusal):
    sentence = f"This challenge is full, with {ENTRIES} players."


class NotTheMaker(Refusal):
    sentence = "Only the player who made a challenge, or the club’s host, can close it."


class NotAnEntrant(Refusal):
    sentence = "You need to play a challenge before you can ask for a rematch."


class NoName(Refusal):
    sentence = "Enter a name, so the others know who you are."


class NameTaken(Refusal):
    sentence = "Someone in this challenge is already called {name}. Choose another name."


@queued_transaction()
def on_fresh_dice(
    who: Identity,
    mode: Mode,
    *,
    name: str = "",
    club: Club | None = None,
    uuid: UUID | None = None,
    client: str | None = None,
) -> Challenge:
    """Makes a challenge on new dice.

    A form sends the `uuid` that it was given, so that sending it twice makes one challenge. Sent
    with other choices, or once that one has closed, it makes another.
    """
    if not mode.takes_challenges:
        raise Unsuitable(what=_EITHER_CARD)
    check_name(name)
    maker = _lock_member(who, club)
    made = Challenge(uuid=uuid or uuid4(), mode=mode.key, club=club)
    wanted = (maker.pk, made.mode, made.club_id, "" if maker.user_id else name)
    while known := Challenge.objects.filter(uuid=made.uuid).first():
        is_alike = (known.maker_id, known.mode, known.club_id, known.maker_name) == wanted
        if is_alike and not known.is_closed(time.now()):
            return known
        # The same for a second tap, and not to be guessed from the first one's link.
        digest = salted_hmac(_SALT, ascii((made.uuid, wanted)), algorithm="sha256").digest()
        made.uuid = UUID(bytes=digest[:16], version=4)
    return _saved(made, maker, name, secrets.token_hex(32), client)


@queued_transaction()
def from_game(who: Identity, game: Game, *, name: str = "", club: Club | None = None) -> Challenge:
    """Makes a challenge on the dice of the player's finished game.

    That game becomes the first entry, and keeps its place in their figures.
    """
    maker = _lock_member(who, club)
    game = lock_again(game)
    if game.player_id != maker.pk:  # a sign-in has just moved it
        raise Game.DoesNotExist
    check_suitable(game)
    if game.challenge:
        # A second one on these dice would give them away, or let a club's be rehearsed.
        if game.challenge.club != club:
            raise AlreadyAChallenge
        return game.challenge
    check_name(name)
    made = _saved(Challenge(mode=game.mode, club=club), maker, name, game.seed, None)
    Game.objects.filter(pk=game.pk).update(
        challenge=made, entrant_name=made.maker_name, sealed_until=made.closes_at
    )
    return made


def check_suitable(game: Game) -> None:
    if reason := why_no_challenge(game):
        raise Unsuitable(what=reason.value)


@queued_transaction()
def rematch(who: Identity, old: Challenge, *, client: str | None = None) -> Challenge:
    """Returns the challenge's rematch, making it if need be.

    A challenge has only one, so that whoever asks second meets whoever asked first. A new
    one takes the place of one that has lapsed.
    """
    maker = _lock_member(who, old.club)
    lock_all(Challenge.objects.filter(Q(pk=old.pk) | Q(rematch_of=old)))
    old = lock_again(old)
    entry = old.entries.filter(counting.first_attempts(), player=maker).first()
    if entry is None:
        raise NotAnEntrant
    if known := standing_rematch(old, time.now()):
        return known
    Challenge.objects.filter(rematch_of=old).update(rematch_of=None)
    made = Challenge(mode=old.mode, club_id=old.club_id, rematch_of=old)
    return _saved(made, maker, entry.entrant_name, secrets.token_hex(32), client)


def _lock_member(who: Identity, club: Club | None) -> Player:
    """Locks the player and any club, which they must still be in."""
    player = lock_player(who)
    if club and not lock_again(club).memberships.filter(player=player).exists():
        raise Club.DoesNotExist
    return player


def _saved(made: Challenge, maker: Player, name: str, seed: str, client: str | None) -> Challenge:
    now = time.now()
    if not (maker.user_id or name):
        raise NoName
    within_reach = Q(club=None) | Q(club__in=maker.memberships.values("club"))
    if maker.challenges.filter(is_open(now), within_reach).count() >= OPEN_CHALLENGES:
        raise TooManyChallenges
    if client:
        limits.count_new_game(client, now)
    made.maker, made.maker_name = maker, "" if maker.user_id else name
    made.seed, made.created_at = seed, now
    made.save()
    return made


@queued_transaction()
def enter(
    who: Identity,
    challenge: Challenge,
    *,
    name: str = "",
    roll: bool = False,
    client: str | None = None,
) -> Game:
    """Returns the player's entry, starting it if they have none."""
    player = _lock_member(who, challenge.club)
    # Locked, so that entrants take turns for names and places, and none slips past a close.
    challenge = lock_again(challenge)
    entries, now = challenge.entries.filter(counting.first_attempts()), time.now()
    if entry := entries.filter(player=player).first():
        return entry
    if challenge.is_closed(now):
        raise Closed
    if entries.filter(listed_entries()).count() >= ENTRIES:
        raise Full
    game = moves.unplayed_game(player, challenge.mode_rules, None, (), now)
    make_an_entry(game, challenge)
    game.entrant_name = "" if player.user_id else _guests_name(challenge, player, name)
    if client:
        limits.count_new_game(client, now)
    game.save()
    forget_subtotals(game.player_id, since=game.started_at)
    if roll:
        moves.act(game, Action(Kind.ROLL), log=[])
    return game


def make_an_entry(game: Game, challenge: Challenge) -> None:
    """Puts a game that has yet to be saved on the challenge's dice."""
    game.seed, game.challenge, game.for_challenge = challenge.seed, challenge, True
    game.sealed_until = challenge.closes_at


def _guests_name(challenge: Challenge, guest: Player, name: str) -> str:
    as_maker = challenge.maker_name if challenge.maker_id == guest.pk else ""
    if not (name := name or as_maker):
        raise NoName
    if name != as_maker:
        check_name(name)
    if any(passes_for(name, taken) for taken in names_taken(challenge, besides=guest)):
        raise NameTaken(name=name)
    return name


@queued_transaction()
def close(who: Identity, challenge: Challenge) -> None:
    """Closes a challenge, for its maker or its club's host. Open entries go on, unranked."""
    challenge = lock_again(challenge)
    if not may_close(who, challenge):
        raise NotTheMaker
    lock_all(challenge.entries.all())  # before the clock is read, so that no entry ends in between
    if not challenge.is_closed(now := time.now()):
        challenge.closed_at = now
        challenge.save(update_fields=["closed_at"])
        challenge.entries.update(sealed_until=now)
        challenge.entries.filter(logged_status=Status.PLAYING).update(missed_close=True)


@queued_transaction()
def delete(challenge: Challenge) -> None:
    """Deletes a challenge. Its games stay with their players."""
    deleting.delete_challenges(Challenge.objects.filter(pk=challenge.pk))


def delete_deserted() -> int:
    """Deletes the challenges whose maker and entrants have all gone, a few at a time."""
    deserted, deleted = Challenge.objects.filter(maker=None, entries=None), 0
    while some := list(deserted.values_list("pk", flat=True)[:_DESERTED_A_STEP]):
        with queued_transaction():
            deleted += deleting.delete_challenges(deserted.filter(pk__in=some))
    return deleted
