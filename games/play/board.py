"""What is on the board for one visitor, as a plain value that makes no query."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime
from functools import cached_property
from typing import NamedTuple, Self

from games.core import counting
from games.core.addresses import Addresses, Filters, path_of_game
from games.core.seats import SeatChoice, choice_in, default_seat, own_seat, seat_named
from games.models import Game, Identity
from games.rules import CARDS, Card, State, Status
from games.rules.modes import FEWEST_SEATS, MOST_SEATS, as_shown, stand_in
from games.rules.translation import translatable


class SeatField(NamedTuple):
    name: str
    stand_in: str


class Setup(NamedTuple):
    seats: list[SeatField]
    card: Card
    cards: list[Card]
    can_add: bool
    can_remove: bool
    focus: str  # where to carry on after a change: last-name, add-seat or a card's key
    own_seat: int | None
    choice: SeatChoice  # None while the mark is where the default puts it, so it follows the name
    kept: list[tuple[str, bool]]  # who may be picked, each with whether they have a seat


FIRST_ATTEMPT = translatable("First attempt")
_UNRANKED, _REPLAY = translatable("Unranked"), translatable("Replay")


@dataclass
class BoardState:
    """A game's state, with who is looking at it and when. It makes no query."""

    state: State
    now: datetime
    who: Identity
    game: Game | None = None  # None until the first move starts one
    day: date | None = None
    names: Sequence[str] = ()  # empty for a solo game
    token: str = ""  # stands in for cookies
    damage: str = ""  # why the stored game cannot go on
    typed_names: Sequence[str] = ()  # not yet saved: refused, or still being arranged
    typed_card: Card | None = None
    rearranged: str = ""  # what was just changed: add, remove, card, mark or pick
    seat_choice: SeatChoice = None
    username: str = ""  # with `kept`, known only where the seats' form shows
    kept: Sequence[str] = ()  # the other players on this device
    offers_replay: bool = False  # it has no game yet, and its Daily has been tried before
    filters: Filters = ()  # History's, if it led here

    @classmethod
    def of(
        cls, game: Game, state: State, now: datetime, who: Identity, token: str, damage: str = ""
    ) -> Self:
        choice = choice_in(game)
        return cls(state, now, who, game, game.date, game.names, token, damage, seat_choice=choice)

    @cached_property
    def addresses(self) -> Addresses:
        return Addresses(
            path_of_game(self.game.uuid) if self.game else "", self.token, self.filters
        )

    @property
    def path(self) -> str:
        return self.addresses.game_path

    @property
    def query(self) -> str:
        return self.addresses.query()

    @property
    def url(self) -> str:
        return self.addresses.game

    @property
    def shown_names(self) -> list[str]:
        return as_shown(self.names)

    @property
    def names_to_edit(self) -> list[str]:
        seats = len(self.typed_names) or self.state.mode.seats
        return [*(self.typed_names or self.names), *[""] * seats][:seats]

    @property
    def setup(self) -> Setup:
        names, card = self.names_to_edit, self.typed_card or self.state.mode.card
        own = own_seat(names, self.username, self.seat_choice, self.kept)
        focus = {"add": "last-name", "remove": "add-seat", "card": card.key}
        return Setup(
            # A stand-in is left blank, so that it follows its number when an earlier seat goes.
            [
                SeatField("" if name == stand_in(seat) else name, stand_in(seat))
                for seat, name in enumerate(names)
            ],
            card,
            [*CARDS.values()],
            can_add=len(names) < MOST_SEATS,
            can_remove=len(names) > FEWEST_SEATS,
            focus=focus.get(self.rearranged, ""),
            own_seat=own,
            choice=None
            if own == default_seat(names, self.username, self.kept)
            else self.seat_choice,
            kept=[(name, seat_named(names, name) not in (None, own)) for name in self.kept],
        )

    @cached_property
    def status(self) -> Status:
        # What is left of a damaged log may stop short of the game's end.
        return (self.game if self.game and self.damage else self.state).status(self.now)

    @property
    def has_ended(self) -> bool:
        return self.status is not Status.PLAYING

    @property
    def attempt(self) -> str:
        """What a started Daily is called: a first attempt, a replay or unranked.

        Without cookies nothing tells a first attempt from a replay, so neither can rank.
        """
        assert self.game is not None
        can_rank = self.game.is_in_time(self.now) and not self.token
        return attempt_name(can_rank, not counting.is_first_attempt(self.game))

    @property
    def is_first_attempt(self) -> bool:
        """Whether this Daily is the one that can rank among the first attempts."""
        return self.game is not None and self.attempt == FIRST_ATTEMPT

    @property
    def is_entry(self) -> bool:
        return self.game is not None and self.game.for_challenge

    @property
    def has_progress(self) -> bool:
        return not self.has_ended and (
            self.state.step > 0 or self.is_first_attempt or self.is_entry
        )


def attempt_name(in_time: bool, is_replay: bool) -> str:
    if not in_time:
        return _UNRANKED
    return _REPLAY if is_replay else FIRST_ATTEMPT
