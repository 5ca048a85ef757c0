"""Making and using the links that carry a player to another browser."""

import secrets
from datetime import timedelta
from typing import NamedTuple

from django.db.models import Q

from games.accounts.merge import Merged, merge, merge_into_account
from games.accounts.queries import digest_of, live_link, may_link
from games.core.transactions import lock_all, lock_player, queued_transaction
from games.lib import time
from games.models import DeviceLink, Identity, Player, User
from games.rules import Refusal

LIFETIME = timedelta(minutes=10)


class NoLinksForAccount(Refusal):
    sentence = "You can’t use a link for this account. Sign in on the other device instead."


class DeadLink(Refusal):
    sentence = "That link doesn’t work. Links work once, within ten minutes, so make a new one."


class Arrival(NamedTuple):
    """What a used link leaves to do in the browser."""

    user: User | None = None  # to sign in as
    is_guest: bool = False  # now the same as the link's
    merged: Merged = Merged()
    ends_at: float | None = None  # of that sign-in


@queued_transaction()
def make_link(who: Identity, leads_to: str = "", sign_in_ends_at: float | None = None) -> str:
    """Makes a link for an account or a guest, and returns its code."""
    player, code = lock_player(who), secrets.token_urlsafe(16)
    link = DeviceLink(digest_of(code), player=player, leads_to=leads_to)
    link.expires_at = time.now() + LIFETIME
    if player.user:
        if not may_link(player.user):
            raise NoLinksForAccount
        link.sign_in_ends_at = sign_in_ends_at  # or a link would start the 30 days again
        link.auth_hash = player.user.get_session_auth_hash()
    link.save(force_insert=True)
    return code


@queued_transaction()
def use_link(code: str, here: Identity) -> Arrival:
    """Uses a link up, in a browser that is `here`. A guest's link merges the two players."""
    if (link := live_link(code)) is None:
        raise DeadLink
    owner = link.player
    lock_all(User.objects.filter(pk__in=[owner.user_id or 0, here.user_id or 0]))
    lock_all(Player.objects.filter(Q(pk=owner.pk) | Q(**here.lookup())))
    if not live_link(code):  # another browser came first
        raise DeadLink
    link.delete()
    if owner.user:
        return Arrival(user=owner.user, ends_at=link.sign_in_ends_at)
    if here.user_id:
        account = User.objects.get(pk=here.user_id)
        return Arrival(merged=merge_into_account(account, owner.guest_key or ""))
    # Even a browser with no games is merged, since that is what hands its key over.
    lock_player(here)
    return Arrival(is_guest=True, merged=merge(here.guest_key, into=owner))


def delete_expired_links() -> None:
    DeviceLink.objects.filter(expires_at__lte=time.now()).delete()
