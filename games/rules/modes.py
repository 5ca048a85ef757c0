"""The ways to play, as values in a table."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import timedelta
from functools import cache, cached_property
from unicodedata import normalize

from games.rules.cards import CLASSIC, RUSH_PATTERNS, TRADITIONAL, Card, Category
from games.rules.errors import SameNames, TooFewSeats, TooManySeats, UnknownMode
from games.rules.translation import StandIn

PARTY = "party"  # the key of every game with several seats, but for two on the Traditional card
FEWEST_SEATS, MOST_SEATS = 2, 6
_IN_WORDS = {2: "two", 3: "three", 4: "four", 5: "five", 6: "six"}


@dataclass(frozen=True, eq=False)
class Mode:
    """One way to play: a card, a number of seats, and the rules that differ between modes."""

    key: str
    name: str
    card: Card
    seats: int = 1
    confirms_every_commit: bool = False
    miss_preview: str = "0"
    time_limit: timedelta | None = None
    dated: bool = False
    allows_hints: bool = False
    tagline: str = ""  # tells a newcomer how it differs from the others
    short_name: str = ""  # for a phone's header, if the name is too long

    @property
    def timed(self) -> bool:
        return self.time_limit is not None

    @property
    def can_pause(self) -> bool:
        return self.timed

    @property
    def banks(self) -> bool:
        """Whether a turn ends with Bank, which picks the pattern and uses nothing up."""
        return self.timed

    @property
    def has_review(self) -> bool:
        """Whether the solver can review the mode's games, which needs a card that fills up."""
        return not self.banks

    @property
    def carries_streaks(self) -> bool:
        """Whether a scoring streak runs on into the next game. In Rush it would never end."""
        return not self.banks

    @property
    def has_rivals(self) -> bool:
        return self.seats > 1

    @property
    def is_party(self) -> bool:
        return self.key == PARTY

    @property
    def menu_name(self) -> str:
        """The name in the mode picker, where every number of seats is one Party."""
        return MODE_NAMES[PARTY] if self.has_rivals else self.name

    @property
    def chosen_card(self) -> str:
        """The card's key where the players chose it, and empty where the mode's key implies it."""
        return self.card.key if self.is_party else ""

    @property
    def figures_key(self) -> str:
        """The key that the mode's statistics go under. A party has one for each card."""
        return f"{self.key}_{self.card.key}" if self.is_party else self.key

    @property
    def interchangeable_keys(self) -> tuple[str, ...]:
        """The modes that this one can become by a change of seats or card, itself included."""
        return ("two_player", PARTY) if self.has_rivals else (self.key,)

    @property
    def takes_challenges(self) -> bool:
        """Whether a challenge can use this mode: one seat filling a card, on secret dice."""
        return not (self.has_rivals or self.banks or self.dated)

    @cached_property
    def as_challenge(self) -> "Mode":
        return replace(
            self, name=f"{self.name} challenge", short_name="Challenge", allows_hints=False
        )

    @property
    def categories(self) -> tuple[Category, ...]:
        return RUSH_PATTERNS if self.banks else self.card.categories

    @property
    def rounds(self) -> int | None:
        return None if self.banks else len(self.card.categories)

    def seat_names(self, given: Sequence[str]) -> list[str]:
        """A name for each seat, with a stand-in for any left blank. A solo seat has none."""
        if not self.has_rivals:
            return []
        names = [*given, *[""] * self.seats][: self.seats]
        return [name or stand_in(seat) for seat, name in enumerate(names)]

    def check_names(self, given: Sequence[str]) -> None:
        """Raises SameNames if two seats would have one name.

        It is apart from `seat_names`, since stored games may have two seats of one name.
        """
        stored = self.seat_names(given)
        for names in (_translated(stored), stored):
            for seat, name in enumerate(names):
                if _folded(name) in map(_folded, names[:seat]):
                    raise SameNames(name=name)

    def needs_confirmation(self, points: int) -> bool:
        return self.confirms_every_commit or points == 0


def stand_in(seat: int) -> str:
    """The name of a seat that was left blank."""
    return f"Player {seat + 1}"


def as_shown(names: Sequence[str]) -> list[str]:
    """The seats' names, with each stand-in in the reader's language.

    A stand-in is stored in English, and stays so where someone has typed its translation.
    """
    typed = {_folded(name) for seat, name in enumerate(names) if name != stand_in(seat)}
    pairs = zip(names, _translated(names), strict=True)
    return [name if _folded(shown) in typed else shown for name, shown in pairs]


def _translated(names: Sequence[str]) -> list[str]:
    return [StandIn(name) if name == stand_in(seat) else name for seat, name in enumerate(names)]


def _folded(name: str) -> str:
    return normalize("NFKC", name).casefold()


MODES = {
    mode.key: mode
    for mode in (
        Mode(
            "traditional",
            "Traditional",
            TRADITIONAL,
            allows_hints=True,
            tagline="12 categories, no bonus",
        ),
        Mode("two_player", "Party of two", TRADITIONAL, seats=2, tagline="Up to 6, one device"),
        Mode(
            "classic",
            "Classic",
            CLASSIC,
            confirms_every_commit=True,
            miss_preview="—",
            allows_hints=True,
            tagline="13 categories, no bonus",
        ),
        Mode(
            "rush",
            "60-second Rush",
            CLASSIC,
            time_limit=timedelta(seconds=60),
            tagline="Bank all you can",
            short_name="Rush",
        ),
        Mode(
            "daily",
            "Daily",
            CLASSIC,
            confirms_every_commit=True,
            miss_preview="—",
            dated=True,
            tagline="Same dice for everyone",
        ),
    )
}


# Every key that a game can have. A party is not in MODES, since each card and size has its own.
MODE_NAMES = {**{key: mode.name for key, mode in MODES.items()}, PARTY: "Party"}


def seated(card: Card, seats: int) -> Mode:
    """The mode for so many players on one device."""
    if seats < FEWEST_SEATS:
        raise TooFewSeats(fewest=FEWEST_SEATS)
    if seats > MOST_SEATS:
        raise TooManySeats(most=MOST_SEATS)
    pair = MODES["two_player"]
    return pair if (card, seats) == (pair.card, pair.seats) else _party(card, seats)


@cache
def _party(card: Card, seats: int) -> Mode:
    """Makes a party's mode, which confirms and previews as the card's solo mode does."""
    name, solo = f"Party of {_IN_WORDS[seats]}", MODES[card.key]
    return replace(solo, key=PARTY, name=name, seats=seats, allows_hints=False, tagline="")


def mode_named(key: str) -> Mode:
    """The mode with this key. A party starts out as three on the Traditional card."""
    if key == PARTY:
        return seated(TRADITIONAL, 3)
    if key not in MODES:
        raise UnknownMode(modes=", ".join(MODE_NAMES))
    return MODES[key]
