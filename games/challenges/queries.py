"""A challenge and its entries, and a summary of each challenge that a player has a part in."""

from collections import defaultdict
from collections.abc import Collection
from datetime import datetime, timedelta
from functools import reduce
from operator import or_
from typing import NamedTuple
from uuid import UUID

from django.db.models import Count, Max, Q, QuerySet, Subquery
from django.db.models.functions import Coalesce
from django.utils.translation import gettext as _

from games.core import counting
from games.core.games import is_player, name_of
from games.core.membership import is_host
from games.core.ranking import Unranked, listed_entries, ranked_entries, why_entry_unranked
from games.lib import names
from games.models import Challenge, Game, GameQuerySet, Identity, Membership, Player, VacatedPlace
from games.rules import Status
from games.rules.ranks import Ranks

NEWS_FOR = timedelta(days=21)  # from when it was made: two weeks after the longest can close
LISTED = 60
# What it takes to rank, name and compare an entry. Its other columns are slow to read.
_ENTRY_COLUMNS = (
    *("uuid", "mode", "seed", "challenge", "for_challenge", "entrant_name", "missed_close", "held"),
    *("started_at", "last_move_at", "log_length", "logged_status", "score"),
    *("player__guest_key", "player__user__username"),
    *("player__user__look", "player__user__written_look"),
)


class RankedEntry(NamedTuple):
    game: Game
    name: str
    rank: int | None
    unranked: Unranked | None
    is_own: bool

    @property
    def score(self) -> int | None:
        return self.game.score if self.game.logged_status == Status.FINISHED else None


class ChallengeSummary(NamedTuple):
    """A challenge as it stands for one player."""

    challenge: Challenge
    own_status: str | None  # of their entry
    own_score: int | None
    entries: int
    results: int  # other people's finished entries


def _own_clubs(who: Identity) -> Subquery:
    return Subquery(Membership.objects.filter(**who.lookup("player__")).values("club"))


def visible_challenges(who: Identity) -> QuerySet[Challenge]:
    """Whoever has the link may see a challenge, except that a club's is for its members."""
    return Challenge.objects.filter(Q(club=None) | Q(club__in=_own_clubs(who)))


def visible_challenge(who: Identity, uuid: UUID) -> Challenge | None:
    visible = visible_challenges(who).filter(uuid=uuid)
    return visible.select_related("maker__user", "club", "rematch").first()


def entries_of(challenge: Challenge, who: Identity) -> list[RankedEntry]:
    """The challenge's entries by rank, then the unranked ones in the order that they began."""
    standing = challenge.entries.filter(listed_entries()).select_related("player__user")
    in_order = standing.only(*_ENTRY_COLUMNS).order_by("started_at", "pk")
    games = {game: why_entry_unranked(game, challenge) for game in in_order}
    vacated = [
        Game(player=Player(), score=score, logged_status=Status.FINISHED)
        for score in challenge.vacated_places.values_list("score", flat=True)
    ]
    ranked = [game for game, unranked in games.items() if not unranked]
    ranks = Ranks(game.score for game in (*ranked, *vacated))
    accounts = [game.player.user for game in games if game.player.user]
    taken = {look for user in accounts for look in (user.look, user.written_look)}
    entries = [
        RankedEntry(
            game,
            _entrants_name(game, taken),
            None if unranked else ranks.of(game.score),
            unranked,
            is_player(game.player, who),
        )
        for game, unranked in games.items()
    ]
    entries += [
        RankedEntry(game, name_of(None, ""), ranks.of(game.score), None, False) for game in vacated
    ]
    return sorted(entries, key=lambda entry: entry.rank or len(entries) + 1)


def _entrants_name(entry: Game, accounts_skeletons: set[str]) -> str:
    """An account may enter after a guest of its name, or take that name. The guest gives way."""
    name = name_of(entry.player, entry.entrant_name)
    if (
        entry.player.user
        or not accounts_skeletons
        or accounts_skeletons.isdisjoint(names.skeletons(name))
    ):
        return name
    return _("%(name)s (guest)") % {"name": name}


def may_close(who: Identity, challenge: Challenge) -> bool:
    """Whether the visitor made the challenge, or hosts its club."""
    return is_player(challenge.maker, who) or bool(challenge.club and is_host(who, challenge.club))


def winners_of(challenges: Collection[Challenge]) -> dict[int, list[str]]:
    """The names of those in first place, by each challenge's id."""
    ranked = Game.objects.filter(listed_entries(), ranked_entries(), challenge__in=challenges)
    best = dict(ranked.values_list("challenge").annotate(top=Max("score")))
    places = VacatedPlace.objects.filter(challenge__in=challenges)
    vacated = list(places.values_list("challenge", "score"))
    for pk, score in vacated:
        best[pk] = max(score, best.get(pk, 0))
    tops = [Q(challenge=pk, score=top) for pk, top in best.items()]
    first = ranked.filter(reduce(or_, tops)) if tops else ranked.none()
    winners = defaultdict(list)
    for pk, account, guest in first.values_list(
        "challenge", "player__user__username", "entrant_name"
    ):
        winners[pk].append(account or _("%(name)s (guest)") % {"name": guest})
    for pk, score in vacated:
        if score == best[pk]:
            winners[pk].append(name_of(None, ""))
    return winners


def standing_rematch(challenge: Challenge, now: datetime) -> Challenge | None:
    """The challenge's rematch, unless it has lapsed: closed before two people had entered."""
    rematch: Challenge | None = getattr(challenge, "rematch", None)
    if rematch and rematch.is_closed(now) and rematch.entries.count() < 2:
        return None
    return rematch


def names_taken(challenge: Challenge, *, besides: Player) -> list[str]:
    """The names that the challenge's entrants and its maker go by."""
    entries = challenge.entries.filter(counting.first_attempts())
    taken = [
        account or guest
        for account, guest in entries.values_list("player__user__username", "entrant_name")
    ]
    if challenge.maker and challenge.maker != besides:
        taken.append(name_of(challenge.maker, challenge.maker_name))
    return taken


def last_name_given(who: Identity) -> str:
    """What a guest called themselves last time, to offer again."""
    named = Game.objects.of(who).filter(challenge__isnull=False).exclude(entrant_name="")
    return named.order_by("-started_at").values_list("entrant_name", flat=True).first() or ""


def summaries_for(who: Identity, *, made_after: datetime | None = None) -> list[ChallengeSummary]:
    """The player's challenges, newest first: made, entered, their rematches, and their clubs'.

    Every page's menu asks this, and Django builds small queries far quicker than a nested one.
    """
    own = Game.objects.of(who).filter(counting.first_attempts(), challenge__isnull=False)
    # Two entries at most lead to the same challenge: one in it, and one in what it is a rematch of.
    latest = own.filter(challenge__club=None).order_by(
        Coalesce("challenge__rematch", "challenge").desc()
    )
    pairs = latest.values_list("challenge", "challenge__rematch")[: 2 * LISTED]
    joined = {pk for pair in pairs for pk in pair if pk}
    listed = Challenge.objects.filter(
        Q(pk__in=sorted(joined)[-LISTED:])
        | Q(club=None, maker__in=Player.objects.filter(**who.lookup()))
        | Q(club__in=_own_clubs(who)),
        Q(created_at__gt=made_after) if made_after else Q(),
    )
    newest = list(listed.order_by("-created_at", "-pk").values_list("pk", flat=True)[:LISTED])
    return _summaries(newest, own) if newest else []


def _summaries(pks: list[int], own: GameQuerySet) -> list[ChallengeSummary]:
    entries = own.filter(challenge__in=pks).values_list("challenge", "logged_status", "score")
    standing = {pk: (status, score) for pk, status, score in entries}
    counts = (
        Game.objects.filter(listed_entries(), challenge__in=pks)
        .values_list("challenge")
        .annotate(size=Count("*"), finished=Count("pk", filter=Q(logged_status=Status.FINISHED)))
    )
    sizes = {pk: (size, finished) for pk, size, finished in counts}
    rows = Challenge.objects.filter(pk__in=pks).select_related("maker__user", "club")
    found = []
    for row in rows.annotate(vacated=Count("vacated_places")).order_by("-created_at", "-pk"):
        status, score = standing.get(row.pk, (None, None))
        size, finished = sizes.get(row.pk, (0, 0))
        results = finished - (status == Status.FINISHED)
        found.append(ChallengeSummary(row, status, score, size + row.vacated, results))
    return found
