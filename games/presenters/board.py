"""The board: everything on the table while a game is ready, in play or over."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from functools import cached_property

from games.addresses import Addresses
from games.models import Game, Identity
from games.presenters import board_facts, pieces, seating, words
from games.presenters.board_context import BoardContext, RushCard, Urls
from games.presenters.endings import ending
from games.presenters.records import FIRST_ATTEMPT, attempt_of, records
from games.rules import Card, Category, State, Status, daily
from games.rules.cards import YACHT
from games.solver import Position

HINT_OPTIONS = 3


@dataclass
class Board:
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
    rearranged: str = ""  # what was just changed: add, remove or card

    @classmethod
    def of(
        cls, game: Game, state: State, now: datetime, who: Identity, token: str, damage: str = ""
    ) -> "Board":
        return cls(state, now, who, game, game.date, game.names, token, damage)

    @cached_property
    def addresses(self) -> Addresses:
        return Addresses(self.game.get_absolute_url() if self.game else "", self.token)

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
    def names_to_edit(self) -> list[str]:
        seats = len(self.typed_names) or self.state.mode.seats
        return [*(self.typed_names or self.names), *[""] * seats][:seats]

    @property
    def setup(self) -> seating.Setup:
        card = self.typed_card or self.state.mode.card
        return seating.setup(self.names_to_edit, card, self.rearranged)

    @cached_property
    def status(self) -> Status:
        # What is left of a damaged log may stop short of the game's end.
        return (self.game if self.game and self.damage else self.state).status(self.now)

    @property
    def has_ended(self) -> bool:
        return self.status is not Status.PLAYING

    @property
    def is_first_attempt(self) -> bool:
        """Whether this Daily is the one that can rank among the first attempts."""
        return self.game is not None and attempt_of(self) == FIRST_ATTEMPT

    @property
    def is_entry(self) -> bool:
        return self.game is not None and self.game.for_challenge

    @property
    def has_progress(self) -> bool:
        return not self.has_ended and (
            self.state.step > 0 or self.is_first_attempt or self.is_entry
        )

    def context(
        self,
        refusal: str = "",
        pending: str = "",
        asking: str = "",
        *,
        move_fields: str = "",
        absolute: Callable[[str], str] = str,
        after_move: bool = False,
        just_ended: bool = False,
    ) -> BoardContext:
        """`absolute` turns a path into a whole address, for sharing."""
        state, mode = self.state, self.state.mode
        in_play = self.game is not None and not self.has_ended
        playable = in_play and not state.paused
        names = mode.seat_names(self.names)
        buttons = pieces.buttons(state, playable)._replace(restart=self._restart_label())
        may_ask = {"hint": buttons.can_hint, "new-game": in_play and bool(buttons.restart)}
        asking = asking if may_ask.get(asking) else ""
        made = pieces.just_made(state) if playable else None
        choosing = playable and not asking
        rows = [] if mode.banks else pieces.rows(state, names, choosing, pending, made)
        result = ending(self, absolute, just_ended=just_ended) if self.has_ended else None
        return {
            "board": self,
            "game": self.game,
            "mode": mode,
            "path": self.path,
            "query": self.query,
            "urls": self._urls(asking),
            "facts": board_facts.facts(self, made),
            "move_fields": move_fields,
            "board_fields": board_facts.fields(self),
            "status": self.status.value if self.game else "ready",
            "step": str(state.step),
            "seat": str(state.seat) if names and not self.has_ended else "",
            "names": names,
            "column_names": words.column_names(names, 6 if mode.is_party else 4),
            "counters": [pieces.counters(state, names, self.has_ended)],
            "totals": list(zip(names or ["Total"], state.totals, strict=True)),
            "dice": pieces.dice(state, playable),
            "buttons": [buttons],
            "rows": rows,
            "rush": self._rush(playable, buttons.bankable) if mode.banks else None,
            "prompt": words.prompt(state, names) if self.game else words.invitation(state),
            "announcement": words.announcement(state, names),
            "refusal": refusal or self.damage,
            "pending": next((row for row in rows if row.pending and row.enabled), None),
            "asking": asking,
            "hints": self._hints() if buttons.can_hint and state.hinted_step == state.step else [],
            "cheer": result["cheer"] if result else _cheer(made),
            "records": None if after_move and self._keeps_its_records else records(self),
            "ending": result,
        }

    @property
    def _keeps_its_records(self) -> bool:
        """Whether a move can leave the page's copy in place: the game and its day both go on."""
        return not self.has_ended and self.day in (None, daily.day_of(self.now))

    def _urls(self, asking: str) -> Urls:
        state, addresses = self.state, self.addresses
        if state.mode.banks:
            aside = "resume/" if state.paused else "bank/"
        else:
            aside = "hint/" if state.coached or asking == "hint" else "hint/ask/"
        return {
            "game": addresses.game,
            "start": addresses.start,
            "roll": addresses.within_game("roll/"),
            "score": addresses.within_game("score/"),
            "aside": addresses.within_game(aside),
        }

    def _restart_label(self) -> str:
        if self.is_entry:
            return "Give up"
        if self.has_progress or self.damage or self.state.clock:
            return "New game"
        return "Names" if self.state.mode.has_rivals else ""

    def _rush(self, playable: bool, in_hand: pieces.Pattern | None) -> RushCard:
        return {
            "patterns": pieces.patterns(self.state, playable),
            "in_hand": in_hand,
            "banks": self.state.turns[::-1],
            "seconds_left": self.state.seconds_left(self.now),
            "paused": self.state.paused,
        }

    def _hints(self) -> list[tuple[str, float]]:
        position, banked = Position.of(self.state), self.state.totals[0]
        return [
            (words.describe(position, option), banked + option.value)
            for option in position.top_options(HINT_OPTIONS)
        ]


def _cheer(made: Category | None) -> str:
    return "Yacht!" if made is YACHT else ""
