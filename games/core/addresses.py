"""The addresses that pages link and post to. Only here is a token put into one."""

from collections.abc import Sequence
from datetime import date
from functools import cache, lru_cache
from typing import NamedTuple
from urllib.parse import urlencode, urljoin, urlsplit
from uuid import UUID

from django.conf import settings
from django.http import HttpRequest
from django.urls import reverse

from games.rules import Card, Category, Dice, Mode
from games.solver import Position

TOKEN = "token"
HISTORY_FILTERS = ("q", "month", "only", "mode", "status", "since", "until", "sort")

Filters = tuple[tuple[str, str], ...]


@cache  # every move's reply and every menu needs the same few
def _path(name: str) -> str:
    """Returns the route's path, which no request can change: FORCE_SCRIPT_NAME is its prefix."""
    return reverse(name)


@lru_cache(maxsize=1024)  # each move of a game needs it again
def path_of_game(uuid: UUID) -> str:
    return reverse("game", args=[uuid])


def absolute(request: HttpRequest, path: str) -> str:
    """Returns the path as a whole address, for a link that leaves the site.

    It drops any token, which would let the link's reader play the guest's game.
    Without YACHT_URL it goes by the Host header.
    """
    parts = urlsplit(path)
    fields = [each for each in parts.query.split("&") if each.partition("=")[0] != TOKEN]
    path = parts._replace(query="&".join(fields)).geturl()
    if settings.PUBLIC_URL:
        return urljoin(settings.PUBLIC_URL, path)
    return request.build_absolute_uri(path)


class Addresses(NamedTuple):
    """Builds addresses for one visitor, and for the game that they are looking at.

    A guest without cookies is known by a token, which each of their addresses must carry.
    """

    game_path: str = ""
    token: str = ""
    filters: Filters = ()  # under which History led here

    def query(self, **fields: object) -> str:
        if self.token:
            fields[TOKEN] = self.token
        return "?" + urlencode(fields, doseq=True, safe="/") if fields else ""

    def link(self, path: str, **fields: object) -> str:
        """Adds the fields and any token to a path, which may already have a query."""
        query = self.query(**fields)
        return path + (query.replace("?", "&") if "?" in path else query)

    def page(self, name: str, **fields: object) -> str:
        """The address of a named route that takes no arguments."""
        return self.link(_path(name), **fields)

    def within_game(self, route: str) -> str:
        return f"{self.game_path}{route}{self.query()}"

    @property
    def kept(self) -> str:
        """The query that the game, its review and a second try hand on to each other."""
        return self.query(**dict(self.filters))

    @property
    def game(self) -> str:
        return self.game_path + self.kept

    @property
    def review(self) -> str:
        return f"{self.game_path}review/{self.kept}"

    def review_of(self, seat: int) -> str:
        """The review of one seat, counted from 0."""
        return self.link(f"{self.game_path}review/", seat=seat + 1, **dict(self.filters))

    @property
    def record(self) -> str:
        return self.within_game("record.json")

    @property
    def start(self) -> str:
        return self.page("start")

    @property
    def seats(self) -> str:
        return self.page("seats")

    def again(self, mode: Mode, game_id: UUID) -> str:
        """The board for another game like this one: with rivals, the same names and card."""
        if not mode.has_rivals:
            return self.play(mode)
        return self.page("home", mode=mode.key, rematch=game_id)

    def day(self, day: date, route: str = "") -> str:
        """A day's leaderboards, or a page under them."""
        return self.link(reverse("daily_board", args=[day]) + route)

    def play(self, mode: Mode, day: date | None = None, *, replay: bool = False) -> str:
        """The mode's board. With no day, the Daily is whichever is today's when it is opened."""
        fields: dict[str, object] = {"daily": 1} if mode.dated else {"mode": mode.key}
        if day:
            fields["date"] = day
        if replay and mode.dated:  # past the day's result, to a new game
            fields["replay"] = 1
        return self.page("home", **fields)

    def analysis(self, position: Position) -> str:
        """The analysis board, at this position."""
        card, still_open = position.card, position.turn.open
        return self._board(card, still_open, position.rolls_left, dice=position.dice)

    def before_roll(
        self, card: Card, still_open: Sequence[Category], rolls_left: int, held: Dice = ()
    ) -> str:
        """The analysis board, waiting to be told how the dice fell around these faces."""
        return self._board(card, still_open, rolls_left, held=held)

    def _board(
        self, card: Card, still_open: Sequence[Category], rolls_left: int, **faces: Dice
    ) -> str:
        # Keys and digits need no quoting, which would be a tenth of a page with forty of these.
        fields = [f"card={card.key}"]
        fields += [f"{name}={''.join(map(str, dice))}" for name, dice in faces.items() if dice]
        fields.append(f"rolls_left={rolls_left}")
        if len(still_open) < len(card.categories):
            fields += [f"open={category.key}" for category in still_open]
        return self.link(f"{_path('analyse')}?{'&'.join(fields)}")
