"""A player's wins, losses and draws against other people. It reads only what they can see."""

from collections import Counter, defaultdict
from collections.abc import Collection
from datetime import date, datetime
from typing import Any, NamedTuple

from django.core.paginator import Paginator
from django.db.models import Count, Exists, F, OuterRef, Q, Subquery
from django.db.models.functions import Sign

from games.core import counting
from games.core.membership import club_standings, clubs_of
from games.core.ranking import listed_entries, ranked_entries
from games.core.seats import played_here
from games.models import Game, Identity, Membership, Standing
from games.models.game import original_column
from games.rules import MODES, Status, daily
from games.rules.modes import as_shown


class HeadToHead(NamedTuple):
    wins: int
    losses: int
    draws: int

    @property
    def games(self) -> int:
        return sum(self)

    @classmethod
    def of(cls, signs: Counter[int]) -> "HeadToHead":
        """Reads a count of results, in which 1 is a win, -1 a loss and 0 a draw."""
        return cls(signs[1], signs[-1], signs[0])


class Person(NamedTuple):
    """Someone played. A guest is a person for each name, since no page says that they are one."""

    player_id: int
    name: str
    is_guest: bool = False


def in_challenges(who: Identity) -> dict[Person, Counter[int]]:
    """The player's results against each person, where both entries hold a rank."""
    own = Game.objects.of(who).filter(counting.first_attempts(), challenge__isnull=False)
    ranked = own.filter(listed_entries(), ranked_entries()).values("challenge")
    own_score = Subquery(own.filter(challenge=OuterRef("challenge")).values("score"))
    results = (
        Game.objects.filter(listed_entries(), ranked_entries(), challenge__in=ranked)
        .exclude(**who.lookup("player__"))
        .values_list(
            "player", "player__user__username", "entrant_name", Sign(own_score - F("score"))
        )
        .annotate(games=Count("*"))
    )
    found: dict[Person, Counter[int]] = defaultdict(Counter)
    for player_id, account, guest, sign, games in results:
        found[Person(player_id, account or guest, not account)][int(sign)] += games
    return found


def on_one_device(who: Identity) -> dict[Person, Counter[int]]:
    """The player's results against each person who holds another seat of a game of theirs."""
    shared = played_here().filter(
        counting.played_by_owner(),
        mode__in=MODES["two_player"].interchangeable_keys,
        logged_status=Status.FINISHED,
    )
    own = shared.of(who).annotate(source=original_column())
    found: dict[Person, Counter[int]] = defaultdict(Counter)
    if not (scores := dict(own.values_list("source", "score"))):
        return found
    sources = own.values("source")
    others = shared.filter(Q(uuid__in=sources) | Q(original__in=sources))
    for game in others.exclude(pk__in=own.values("pk")).select_related("player__user"):
        if (score := scores.get(game.original_id)) is not None:
            user, seat = game.player.user, as_shown(game.names)[game.own_seat or 0]
            person = Person(game.player_id, user.username if user else seat, not user)
            found[person][(score > game.score) - (score < game.score)] += 1
    return found


def club_mates(who: Identity) -> list[Person]:
    """Those who share a club with the player and have a Daily result, longest-standing first."""
    has_result = Standing.objects.filter(player=OuterRef("player"), first_score__gte=0)
    members = Membership.objects.filter(Exists(has_result), club__in=clubs_of(who))
    rows = members.exclude(**who.lookup("player__")).order_by("joined_at", "pk")
    return [
        Person(*row) for row in dict.fromkeys(rows.values_list("player", "player__user__username"))
    ]


def in_dailies(who: Identity, rivals: Collection[int], now: datetime) -> dict[int, Counter[int]]:
    """The player's results against these players, on days when both rank in one club."""
    own = (
        Membership.objects.filter(**who.lookup("player__")).values_list("player", flat=True).first()
    )
    if own is None:
        return {}
    people, clubs = [own, *rivals], list(clubs_of(who))
    joined = Membership.objects.filter(club__in=clubs, player__in=people)
    since = {
        (club, player): daily.first_open_day(at)
        for club, player, at in joined.values_list("club", "player", "joined_at")
    }
    standings = club_standings(clubs, daily.next_opens_at(now))
    rows = standings.filter(player__in=people, first_score__gte=0)
    columns = rows.values_list(F("club_id"), "player", "date", "first_score")
    scores = {
        (club, player, day): score
        for club, player, day, score in columns
        if day >= since.get((club, player), date.max)
    }
    margins = {  # a day counts once, however many clubs the two share
        (player, day): scores[club, own, day] - score
        for (club, player, day), score in scores.items()
        if player != own and (club, own, day) in scores
    }
    found: dict[int, Counter[int]] = defaultdict(Counter)
    for (player, _), margin in margins.items():
        found[player][(margin > 0) - (margin < 0)] += 1
    return found


_PAGE_SIZE = 20  # people, which bounds the Dailies that are read


class Rival(NamedTuple):
    person: Person
    overall: HeadToHead
    challenges: HeadToHead
    dailies: HeadToHead
    shared: HeadToHead

    @property
    def has_parts(self) -> bool:
        return self.overall not in (self.challenges, self.dailies, self.shared)


def rivals(who: Identity, number: int, now: datetime) -> dict[str, Any]:
    challenges, shared = in_challenges(who), on_one_device(who)
    games = {each: (challenges[each] + shared[each]).total() for each in {*challenges, *shared}}
    most_played = sorted(games, key=lambda each: (-games[each], each))
    people = list(dict.fromkeys([*most_played, *club_mates(who)]))
    page = Paginator(people, _PAGE_SIZE).get_page(number)
    dailies = in_dailies(who, [person.player_id for person in page], now) if people else {}
    found = []
    for person in page:
        parts = challenges[person], dailies.get(person.player_id, Counter()), shared[person]
        if overall := sum(parts, Counter[int]()):
            found.append(Rival(person, HeadToHead.of(overall), *map(HeadToHead.of, parts)))
    return {"rivals": sorted(found, key=lambda rival: -rival.overall.games), "page": page}
