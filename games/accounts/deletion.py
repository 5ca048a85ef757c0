"""Deletes an account or a guest who has gone: at once to everyone, and a large one in steps."""

from collections.abc import Iterator

from django.db.models import QuerySet

from games.accounts.services import admin_log_about, check_an_admin_stays, take_turn
from games.clubs.services import leave_every_club
from games.core import counting, deleting
from games.core.transactions import lock_all, lock_first, queued_transaction
from games.daily.services import refresh_standing, refresh_visibility
from games.lib import time
from games.models import Challenge, Game, Player, Share, User
from games.moderation.services import refresh_player_evidence
from games.web.sessions import GUEST_LIFETIME

GAMES_A_STEP = 25


@queued_transaction()
def delete_account(user: User) -> None:
    _delete(Player.objects.filter(user_id=user.pk), User.objects.filter(pk=user.pk))


def delete_players(players: QuerySet[Player]) -> int:
    """Deletes the players one at a time, so that other writes get a turn in between."""
    doomed = list(players.values_list("pk", "user_id"))
    for player_id, user_id in doomed:
        with queued_transaction():
            player = players.filter(pk=player_id)
            if player.exists():  # they may have come back since
                _delete(player, User.objects.filter(pk=user_id or 0))
    return len(doomed)


def delete_expired_guests() -> int:
    cutoff = time.today() - GUEST_LIFETIME
    return delete_players(Player.objects.filter(user=None, deleted_at=None, last_seen__lt=cutoff))


def _delete(players: QuerySet[Player], users: QuerySet[User]) -> None:
    """Deletes a player and their account, either of which may be missing."""
    if leaving := list(users):
        take_turn()
        check_an_admin_stays(leaving)
    owners = deleting.lock_for_players(players, users)
    admin_log_about(users, owners).update(object_repr="(deleted)", change_message="")
    leave_every_club(owners)
    deleting.vacate_places(owners)
    Challenge.objects.filter(maker__in=owners).update(maker=None, maker_name="")
    for player in Player.objects.filter(pk__in=owners):
        if _fits_a_step(player):
            player.delete()
        else:
            _put_out_of_reach(player)
    users.delete()


def _fits_a_step(player: Player) -> bool:
    return not player.games.all()[GAMES_A_STEP:].exists()


def _put_out_of_reach(player: Player) -> None:
    """Makes the player a guest whom no cookie opens, and whom no other player can see."""
    player.user, player.guest_key = None, f"deleted-{player.pk}"  # which is no secret's hash
    deleting.finish_later(player)
    deleting.forget_subtotals(player.pk)
    player.device_links.all().delete()
    player.guest_keys.all().delete()
    player.set_asides.all().delete()
    Share.objects.filter(game__player=player).delete()
    player.games.filter(challenge__isnull=False).update(challenge=None)
    player.games.filter(former_challenge__isnull=False).update(former_challenge=None)
    refresh_visibility(player.pk)


def has_deleted_players() -> bool:
    return Player.objects.filter(deleted_at__isnull=False).exists()


def finish_deleting_players() -> Iterator[None]:
    """Deletes what is left of deleted players, yielding after each step."""
    while has_deleted_players():
        with queued_transaction():
            if player := lock_first(Player.objects.filter(deleted_at__isnull=False)):
                _delete_some_games(player)
        yield


def _delete_some_games(player: Player) -> None:
    """Deletes a few of a locked player's games, and with the last of them the player.

    It takes one Daily's at most, and its first attempt last, so that what is left audits clean.
    """
    if _fits_a_step(player):
        lock_all(player.games.all())
        player.delete()
        return
    day = player.games.latest("started_at").date
    games = player.games.filter(date=day)
    games = games.order_by(counting.replay_column().desc()) if day else games
    some = Game.objects.filter(pk__in=list(games.values_list("pk", flat=True)[:GAMES_A_STEP]))
    lock_all(some)
    some.delete()
    if day:
        refresh_standing(player.pk, day)
        refresh_player_evidence(player.pk)
