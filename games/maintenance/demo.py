"""Made-up players, whose games are played through the rules like anyone's."""

import secrets
from collections.abc import Iterator
from datetime import datetime, timedelta
from functools import partial
from itertools import count, islice
from random import Random
from typing import NamedTuple

from django.db.models import Exists, F, OuterRef, Q
from django.urls import reverse

from games import rules
from games.accounts import device_links
from games.accounts.deletion import delete_players
from games.accounts.queries import may_link
from games.challenges.services import delete_deserted, make_an_entry
from games.clubs.services import delete_unchecked
from games.core.columns import assign, copied_columns, feats_for, move_for, own_review
from games.core.transactions import queued_transaction
from games.daily.services import ensure_day, refresh_standing
from games.lib import time
from games.maintenance.chores import finish_deletions
from games.models import Challenge, Club, DailyBoard, Game, Identity, Membership, Move, Player, User
from games.moderation.services import evidence_for, store_evidence
from games.moves import unplayed_game
from games.review.services import store_review
from games.rules import MODES, Action, Kind, LogEntry, Mode, State, Status, daily, play
from games.solver import Position, rehearsal
from games.solver.par import Choose

_MODE_WEIGHTS = {"traditional": 2, "two_player": 1, "classic": 3, "rush": 1, "daily": 5}
_ENTRANTS = 5  # who play one of their games in a challenge
_RIVALS = ["Demo rival", "Demo friend", "Demo cousin"]
_LONGEST_GAME = timedelta(minutes=15)
_CLUB_SIZE = 12


def has_real_players() -> bool:
    """Whether anyone has played or signed up, apart from demo players and idle staff."""
    accounts = User.objects.filter(is_staff=False).exclude(player__is_demo=True)
    return accounts.exists() or Game.objects.filter(player__is_demo=False).exists()


def club() -> Club | None:
    """The demo's own club, which unlike any other is dated before its host's account."""
    return Club.objects.filter(
        memberships__is_host=True,
        memberships__player__is_demo=True,
        created_at__lt=F("memberships__player__user__date_joined"),
    ).first()


class Removed(NamedTuple):
    players: int
    kept_players: list[Player]
    kept_club: Club | None


def remove() -> Removed:
    """Deletes the demo's players and club, apart from any that real people have made their own."""
    players = Player.objects.filter(is_demo=True, deleted_at=None)
    kept = [player for player in _opened() if _is_in_use(player)]
    theirs = club()
    # The demo makes no challenge in its club. Without one, a real member is not left with it.
    if theirs and not theirs.challenges.exists():
        delete_unchecked(theirs)
    removed = delete_players(players.exclude(pk__in=[player.pk for player in kept]))
    finish_deletions()
    delete_deserted()
    DailyBoard.objects.exclude(Exists(Game.objects.filter(date=OuterRef("date")))).delete()
    return Removed(
        removed, kept, theirs and Club.objects.filter(pk=theirs.pk, deleted_at=None).first()
    )


def _opened() -> list[Player]:
    """The demo players whom somebody can sign in as, or has."""
    is_opened = Q(user__is_active=True) | Q(user__last_login__isnull=False)
    return list(Player.objects.filter(is_opened, is_demo=True).order_by("pk"))


def _is_in_use(player: Player) -> bool:
    """Whether the account is staff, or has a game that the demo did not play.

    The demo's games start on a whole second, before the account was made. A game that a sign-in
    brought along may be as old, but has a real clock's time.
    """
    assert player.user is not None
    starts = player.games.filter(log_length__gt=0).values_list("started_at", flat=True)
    made = player.user.date_joined
    return player.user.is_staff or any(start >= made or start.microsecond for start in starts)


def improving_player() -> Player | None:
    """The latest demo player who is active and has no password, as only the improving one is."""
    opened = reversed(_opened())
    return next((each for each in opened if each.user and _takes_only_links(each.user)), None)


def _takes_only_links(user: User) -> bool:
    return may_link(user) and not user.has_usable_password()


def link_to(player: Player) -> str:
    """Makes a link that signs in as the player, once and for ten minutes, and returns its path."""
    return reverse("continue", args=[device_links.make_link(Identity(player.user_id))])


def fill(player_count: int, games_each: int, days: int, random: Random) -> Iterator[Game]:
    """Makes demo players with games, a challenge and a club, and yields each game.

    The last of the players rehearses the Daily, so that the admin's queue can be seen.
    """
    challenge = None
    for number, name in enumerate(islice(_free_names(), player_count), start=1):
        player = _new_player(name)
        play = _rehearse if number == player_count else play_games
        enters = number <= _ENTRANTS and number < player_count and games_each > 1
        yield from play(player, games_each - enters, days, random)
        if enters:
            challenge = challenge or _challenge_by(player)
            choose = partial(_choose, skill=0.8, random=random)
            yield _play_game(
                player, MODES["classic"], _latest_start(), choose, random, challenge=challenge
            )
    _make_club(days)


def improve_over_a_year(games: int, random: Random) -> Iterator[Game]:
    """Adds a demo player who starts out careless and ends up sharp, and yields each game."""
    player, latest = _new_player(next(_free_names()), is_active=True), _latest_start()
    span = min(365 * daily.DAY, latest - daily.opens_at(daily.FIRST_DAY))
    for number, share in enumerate(sorted(random.random() for _ in range(games))):
        key = random.choices(list(_MODE_WEIGHTS), list(_MODE_WEIGHTS.values()))[0]
        choose = partial(_choose, skill=0.4 + 0.52 * share, random=random)
        started_at = (latest - span * (1 - share)).replace(microsecond=0)
        yield _play_game(player, _mode_for(key, number), started_at, choose, random)


def _free_names() -> Iterator[str]:
    numbered = (f"Demo {number:03}" for number in count(1))
    return (name for name in numbered if not User.objects.why_refused(name))


@queued_transaction()
def _new_player(name: str, *, is_active: bool = False) -> Player:
    """Makes an account with no password and no address, so that only a link can open it."""
    user = User.objects.create_user(name, is_active=is_active)
    return Player.objects.create(user=user, is_demo=True)


def _challenge_by(maker: Player) -> Challenge:
    made = {"seed": secrets.token_hex(32), "created_at": _latest_start()}
    return Challenge.objects.create(mode="classic", maker=maker, **made)


@queued_transaction()
def _make_club(days: int) -> None:
    """Puts the first few demo players in a club.

    They join before their first games, so that it has past champions.
    """
    members = Player.objects.filter(is_demo=True, deleted_at=None).order_by("pk")[:_CLUB_SIZE]
    if members and not club():
        age = min(days, (time.today() - daily.FIRST_DAY).days) + 1
        since = time.now() - timedelta(days=age)
        made = Club.objects.create(name="Demo club", created_at=since)
        Membership.objects.bulk_create(
            Membership(club=made, player=player, joined_at=since, is_host=not number)
            for number, player in enumerate(members)
        )


def _rehearse(player: Player, games: int, days: int, random: Random) -> Iterator[Game]:
    """Plays a Daily a day, honestly at first and then on known dice. Other games are Classic."""
    latest = _latest_start()
    dailies = min(games, days, (daily.day_of(latest) - daily.FIRST_DAY).days + 1)
    yield from play_games(player, games - dailies, days, random, MODES["classic"])
    for age in reversed(range(dailies)):
        started_at = latest - age * daily.DAY
        honest = partial(_choose, skill=0.8, random=random)
        choose = rehearsal.blatant(daily.day_of(started_at)) if age < dailies / 2 else honest
        yield _play_game(player, MODES["daily"], started_at, choose, random)


def _latest_start() -> datetime:
    return time.now().replace(microsecond=0) - _LONGEST_GAME


def play_games(
    player: Player, games: int, days: int, random: Random, mode: Mode | None = None
) -> Iterator[Game]:
    """Plays games spread over the past days, with a little more skill in each."""
    latest = _latest_start()
    span = min(days * 24 * 3600, (latest - daily.opens_at(daily.FIRST_DAY)).total_seconds())
    ages = [random.randint(0, int(span)) for _ in range(games)]
    talent = random.uniform(0.5, 0.75)
    for number, age in enumerate(sorted(ages, reverse=True)):
        key = random.choices(list(_MODE_WEIGHTS), list(_MODE_WEIGHTS.values()))[0]
        started_at, skill = latest - timedelta(seconds=age), talent + 0.2 * number / games
        choose = partial(_choose, skill=skill, random=random)
        gives_up_at = random.randint(2, 20) if random.random() < 0.04 else None
        yield _play_game(
            player, mode or _mode_for(key, number), started_at, choose, random, gives_up_at
        )


def _mode_for(key: str, number: int) -> Mode:
    """The mode for a demo game. With rivals, it cycles through two to four seats and both cards."""
    if not MODES[key].has_rivals:
        return MODES[key]
    return rules.seated((rules.TRADITIONAL, rules.CLASSIC)[number % 2], 2 + number % 3)


def _play_game(
    player: Player,
    mode: Mode,
    now: datetime,
    choose: Choose,
    random: Random,
    gives_up_at: int | None = None,
    challenge: Challenge | None = None,
) -> Game:
    day = daily.day_of(now) if mode.dated else None
    game = unplayed_game(player, mode, day, [str(player), *_RIVALS], now)
    if challenge:
        make_an_entry(game, challenge)
    state = game.opening_state()
    log: list[LogEntry] = []
    moves = []
    while True:
        now += timedelta(milliseconds=random.randint(700, 2500) * (1 if mode.timed else 3))
        if state.status(now) is not Status.PLAYING:
            break
        if state.step == gives_up_at:
            action = Action(Kind.ABANDON)
        else:
            action = choose(state) if state.rolls else Action(Kind.ROLL)
        after, entry = play(state, action, now)
        assert entry is not None
        moves.append(move_for(game, len(log), state, entry))
        log.append(entry)
        state = after

    assign(game, copied_columns(game, state, log))
    if day:
        ensure_day(day)
    game.is_replay = day is not None and player.games.filter(date=day).exists()
    review = own_review(game, state)
    weighed, game.feats = evidence_for(game, state, review), feats_for(game, state, review)
    with queued_transaction():
        game.save()
        Move.objects.bulk_create(moves)
        if day:
            refresh_standing(player.pk, day)
        if review:
            store_review(game, review)
        if weighed:
            store_evidence(game, weighed)
    return game


def _choose(state: State, skill: float, random: Random) -> Action:
    if state.mode.banks:
        return Action(Kind.ROLL if state.can_hold and random.random() < 0.3 else Kind.BANK)
    position = Position.of(state)
    option = position.best if random.random() < skill else random.choice(position.top_options(4))
    return option.action
