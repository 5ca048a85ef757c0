"""Clubs, and standings without the games behind them."""

from games.clubs import services as clubs
from games.daily import services as daily_services
from games.lib import time
from games.models import Identity, Membership, Player, Standing, User


def club_of(host, *members, name="Family"):
    club, _ = clubs.make(Identity(host.pk), name)
    for member in members:
        clubs.join(Identity(member.pk), club.invite)
    return club


def scored(user, scores):
    player, _ = Player.objects.get_or_create(user=user)
    Standing.objects.bulk_create(
        Standing(
            player=player, date=day, shown=player.listed, first_score=n, best_score=n + 1, tries=2
        )
        for day, n in scores.items()
    )
    daily_services.rebuild_totals(player.pk)


def crowd(club, count, days=()):
    """Adds that many members, each with a result on those days."""
    first = User.objects.count()
    names = [f"m{first + number}" for number in range(count)]
    users = User.objects.bulk_create(User(username=name, folded_username=name) for name in names)
    players = Player.objects.bulk_create(Player(user=user) for user in users)
    Membership.objects.bulk_create(
        Membership(club=club, player=player, joined_at=time.now()) for player in players
    )
    Standing.objects.bulk_create(
        Standing(player=player, date=day, shown=True, first_score=n % 90, best_score=90, tries=1)
        for n, player in enumerate(players)
        for day in days
    )
    for player in players if days else ():
        daily_services.rebuild_totals(player.pk)


def roster(club):
    """Longest-standing first, with a star on the host."""
    members = Membership.objects.filter(club=club.pk).order_by("joined_at", "pk")
    return [str(each.player) + "*" * each.is_host for each in members]
