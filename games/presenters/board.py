"""The board: everything on the table while a game is ready, in play or over."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from functools import cached_property

from games.addresses import Addresses
from games.models import Game, Identity
from games.presenters import pieces, words
from games.presenters.board_context import BoardContext, RushCard, Urls
from games.presenters.endings import ending
from games.presenters.records import records
from games.rules import State, Status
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

    @cached_property
    def status(self) -> Status:
        return self.state.status(self.now)

    @property
    def has_ended(self) -> bool:
        return self.status is not Status.PLAYING

    @property
    def is_first_attempt(self) -> bool:
        """Whether this Daily is the one that can rank among the first attempts."""
        game = self.game
        return bool(game and not game.is_replay and game.is_in_time(self.now))

    @property
    def has_progress(self) -> bool:
        return not self.has_ended and (self.state.step > 0 or self.is_first_attempt)

    def context(
        self,
        refusal: str = "",
        pending: str = "",
        asking: str = "",
        *,
        move_fields: str = "",
        absolute: Callable[[str], str] = str,
        after_move: bool = False,
    ) -> BoardContext:
        """`absolute` turns a path into a whole address, for sharing."""
        state, mode = self.state, self.state.mode
        in_play = self.game is not None and not self.has_ended
        playable = in_play and not state.paused
        names = mode.seat_names(self.names)
        rows = [] if mode.banks else pieces.rows(state, names, playable, pending)
        buttons = pieces.buttons(state, playable)
        result = ending(self, absolute) if self.has_ended else None
        return {
            "board": self,
            "game": self.game,
            "mode": mode,
            "path": self.path,
            "query": self.query,
            "urls": self._urls(asking),
            "move_fields": move_fields,
            "status": self.status.value if self.game else "ready",
            "step": str(state.step),
            "seat": str(state.seat) if names and not self.has_ended else "",
            "names": names,
            "column_names": words.column_names(names),
            "counters": [pieces.counters(state, names, self.has_ended)],
            "totals": list(zip(names or ["Total"], state.totals, strict=True)),
            "dice": pieces.dice(state, playable),
            "buttons": [buttons],
            "rows": rows,
            "rush": self._rush(playable) if mode.banks else None,
            "prompt": words.prompt(state, names) if self.game else words.invitation(state),
            "announcement": words.announcement(state),
            "refusal": refusal or self.damage,
            "pending": next((row for row in rows if row.pending and row.enabled), None),
            "asking": asking if (buttons.can_hint if asking == "hint" else in_play) else "",
            "hints": self._hints() if buttons.can_hint and state.hinted_step == state.step else [],
            "cheer": "New best!" if result and result["is_new_best"] else self._cheer(),
            # Only a game's end changes the records, so a move leaves the page's copy in place.
            "records": records(self) if result or not after_move else None,
            "ending": result,
        }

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

    def _cheer(self) -> str:
        turns = self.state.turns
        return "Yacht!" if turns and not self.state.rolls and turns[-1].is_yacht else ""

    def _rush(self, playable: bool) -> RushCard:
        return {
            "patterns": pieces.patterns(self.state, playable),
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
