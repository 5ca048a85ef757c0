"""A player's wins, losses and draws against other people. It reads only what they can see."""

from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field
from datetime import UTC, date, datetime
from typing import Any, NamedTuple

from django.core.paginator import Paginator
from django.db.models import Case, Exists, F, IntegerField, OuterRef, Q, When
from django.db.models.functions import Coalesce, Greatest, Least, TruncDate

from games.core import counting
from games.core.ranking import forfeited_entries, is_hidden, listed_entries, ranked_entries
from games.core.seats import seat_holders
from games.lib.names import loose_spelling
from games.models import Game, Identity, Membership, Player, SetAside, Standing
from games.models.game import original_column
from games.rules import MODES, Status, daily
from games.rules.modes import as_shown

_FORFEIT = -1  # in place of a score, so that it loses to any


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


@dataclass(frozen=True, order=True)
class Person:
    """Someone played. A guest is a person for each name, since no page says that they are one."""

    player_id: int
    name: str = field(compare=False)
    guests_spelling: str = ""

    @classmethod
    def of(cls, player_id: int, account: str | None, guest: str = "") -> "Person":
        return cls(player_id, account) if account else cls(player_id, guest, loose_spelling(guest))

    @property
    def is_guest(self) -> bool:
        return bool(self.guests_spelling)


def _sign(own: int, theirs: int) -> int:
    return (own > theirs) - (own < theirs)


def in_challenges(who: Identity, now: datetime) -> dict[Person, Counter[int]]:
    """The player's results against each person, where one entry ranks and the other is decided."""
    result = Case(
        When(ranked_entries(), then="score"),
        When(forfeited_entries(now), then=_FORFEIT),
        output_field=IntegerField(),
    )
    entries = Game.objects.filter(listed_entries()).annotate(result=result)
    decided = entries.filter(result__isnull=False)
    found: dict[Person, Counter[int]] = defaultdict(Counter)
    for column in ("challenge", "former_challenge"):
        own = decided.of(who).filter(**{f"{column}__isnull": False})
        scores = defaultdict(list)  # a sign-in after the close can leave a player two entries
        for challenge, score in own.values_list(column, "result"):
            scores[challenge].append(score)
        others = decided.filter(**{f"{column}__in": own.values(column)})
        rows = (
            others.exclude(**who.lookup("player__"))
            .order_by("pk")
            .values_list(column, "result", "player", "player__user__username", "entrant_name")
        )
        for challenge, theirs, *person in rows if scores else ():
            for score in scores[challenge]:
                if max(score, theirs) != _FORFEIT:
                    found[Person.of(*person)][_sign(score, theirs)] += 1
    return found


def on_one_device(who: Identity) -> dict[Person, Counter[int]]:
    """The player's results against each person who holds another seat of a game of theirs."""
    shared = seat_holders().filter(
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
            person = Person.of(game.player_id, user.username if user else None, seat)
            found[person][_sign(score, game.score)] += 1
    return found


class SharedStay(NamedTuple):
    """The days on which someone was in a club with the player."""

    person: Person
    club_id: int
    first: date
    last: date


def shared_stays(who: Identity) -> list[SharedStay]:
    """The player's shared stays in which a Daily counts, longest-standing member first."""
    if not who.user_id:
        return []
    mine = "club__memberships__"
    stays = (
        Membership.ever.filter(**who.lookup(f"{mine}player__"))
        .annotate(own=F(f"{mine}player"), began=Greatest("joined_at", f"{mine}joined_at"))
        .annotate(
            ended=Least(
                Coalesce("left_at", f"{mine}left_at"), Coalesce(f"{mine}left_at", "left_at")
            ),
            first=TruncDate(F("began") - daily.GRACE, tzinfo=UTC),
            last=Least("last_day", f"{mine}last_day"),
        )
        .filter(Q(ended=None) | Q(ended__gte=F("began")), ~is_hidden("player"), ~is_hidden("own"))
        .exclude(player=F("own"))
    )
    results = Standing.objects.filter(first_score__gte=0)
    set_aside = SetAside.objects.filter(
        Q(player=OuterRef("player")) | Q(**who.lookup("player__")),
        club=OuterRef(OuterRef("club")),
        date=OuterRef("date"),
    )
    counted = results.filter(
        Exists(results.filter(date=OuterRef("date"), **who.lookup("player__"))),
        ~Exists(set_aside),
        player=OuterRef("player"),
        date__gte=OuterRef("first"),
        date__lte=OuterRef("last"),
    )
    rows = stays.filter(Exists(counted)).order_by("joined_at", "pk")
    columns = rows.values_list("player", "player__user__username", "club", "first", "last")
    return [SharedStay(Person(player, name), *days) for player, name, *days in columns]


def in_dailies(who: Identity, stays: Collection[SharedStay]) -> dict[Person, Counter[int]]:
    """The player's results against the people of these stays, on days when both rank."""
    found: dict[Person, Counter[int]] = defaultdict(Counter)
    if not stays:
        return found
    own = Player.objects.get(**who.lookup()).pk
    people = {own, *(stay.person.player_id for stay in stays)}
    since = Q(player__in=people, date__gte=min(stay.first for stay in stays))
    scores: dict[int, dict[date, int]] = defaultdict(dict)
    results = Standing.objects.filter(since, first_score__gte=0)
    for player, day, score in results.values_list("player", "date", "first_score"):
        scores[player][day] = score or 0
    set_aside = set(SetAside.objects.filter(since).values_list("club", "player", "date"))
    days = {  # a day counts once, however many clubs the two share
        (person, day)
        for person, club, first, last in stays
        for day in scores[own].keys() & scores[person.player_id].keys()
        if first <= day <= last
        and set_aside.isdisjoint([(club, own, day), (club, person.player_id, day)])
    }
    for person, day in days:
        found[person][_sign(scores[own][day], scores[person.player_id][day])] += 1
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
    challenges, shared, stays = in_challenges(who, now), on_one_device(who), shared_stays(who)
    games = {each: (challenges[each] + shared[each]).total() for each in {*challenges, *shared}}
    most_played = sorted(games, key=lambda each: (-games[each], each))
    people = list(dict.fromkeys([*most_played, *(stay.person for stay in stays)]))
    page = Paginator(people, _PAGE_SIZE).get_page(number)
    dailies = in_dailies(who, [stay for stay in stays if stay.person in page.object_list])
    found = []
    for person in page:
        parts = challenges[person], dailies[person], shared[person]
        overall = sum(parts, Counter[int]())
        found.append(Rival(person, HeadToHead.of(overall), *map(HeadToHead.of, parts)))
    return {"rivals": sorted(found, key=lambda rival: -rival.overall.games), "page": page}
