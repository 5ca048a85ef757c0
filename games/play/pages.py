"""Gathers all that the board's templates show, and what its styles, scripts and form read."""

from collections.abc import Callable
from datetime import date
from typing import Any

from django.utils.translation import gettext as _

from games.core import disclosure
from games.play import prompts
from games.play.board import BoardState
from games.play.header import header
from games.play.result_sheet import result_sheet
from games.rules import Category, daily
from games.rules.cards import YACHT
from games.rules.modes import as_shown
from games.solver import Position
from games.web import pieces, words

HINT_OPTIONS = 3


class Board(BoardState):
    """A board that can be drawn: `context` gathers all that its templates show."""

    def context(
        self,
        refusal: str,
        pending: str,
        asking: str,
        *,
        move_fields: str,
        absolute: Callable[[str], str],
        after_move: bool,
        just_ended: bool,
    ) -> dict[str, Any]:
        """Returns all that the board's templates show.

        `pending` is a category waiting to be confirmed, and `asking` is any other question: `hint`
        or `new-game`. `absolute` turns a path into a whole address, for sharing. Every key is
        always there, since a template is slow to find one missing.
        """
        state, mode = self.state, self.state.mode
        in_play = self.game is not None and not self.has_ended
        playable = in_play and not state.paused
        names = as_shown(mode.seat_names(self.names))
        buttons = pieces.buttons(state, playable)._replace(restart=self._restart_label())
        may_ask = {"hint": buttons.can_hint, "new-game": in_play and bool(buttons.restart)}
        asking = asking if may_ask.get(asking) else ""
        made = pieces.just_made(state) if playable else None
        choosing = playable and not asking
        rows = [] if mode.banks else pieces.rows(state, names, choosing, pending, made)
        result = result_sheet(self, absolute, just_ended=just_ended) if self.has_ended else None
        cheer = _("Yacht!") if made is YACHT else ""
        return {
            "board": self,
            "game": self.game,
            "mode": mode,
            "path": self.path,
            "query": self.query,
            "urls": self._urls(asking),
            "facts": _facts(self, made),  # attributes of #board, for its styles and scripts
            "move_fields": move_fields,
            "board_fields": _fields(self),
            "status": self.status.value if self.game else "ready",
            "step": str(state.step),
            "seat": str(state.seat) if names and not self.has_ended else "",
            "names": names,
            "column_names": prompts.column_names(names, 4),
            "counters": [pieces.counters(state, names, self.has_ended)],
            "totals": list(zip(names or [_("Total")], state.totals, strict=True)),
            "dice": pieces.dice(state, playable),
            "buttons": [buttons],
            "rows": rows,
            "rush": self._rush(playable, buttons.bankable) if mode.banks else None,
            "prompt": prompts.prompt(state, names) if self.game else prompts.invitation(state),
            "announcement": prompts.announcement(state, names),
            "refusal": refusal or self.damage,
            "pending": next((row for row in rows if row.pending and row.enabled), None),
            "asking": asking,
            "hints": self._hints() if buttons.can_hint and state.hinted_step == state.step else [],
            "cheer": result["cheer"] if result else cheer,
            "header": None if after_move and self._keeps_its_header else header(self),
            "result": result,
            "neighbours": [],  # of a past game
        }

    @property
    def _keeps_its_header(self) -> bool:
        """Whether the page can keep its lines above the board: nothing has ended or closed."""
        has_closed = self.game and self.is_entry and not disclosure.is_sealed(self.game, self.now)
        return not (self.has_ended or has_closed) and self.day in (None, daily.day_of(self.now))

    def _urls(self, asking: str) -> dict[str, Any]:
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
            "aside": addresses.within_game(aside),  # where the button beside Roll goes
        }

    def _restart_label(self) -> str:
        if self.is_entry:
            return _("Give up")
        if self.has_progress or self.damage or self.state.clock:
            return _("New game")
        return _("Names") if self.state.mode.has_rivals else ""

    def _rush(self, playable: bool, in_hand: pieces.Pattern | None) -> dict[str, Any]:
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
            (words.describe(position, option), banked + words.to_come(position, option))
            for option in position.top_options(HINT_OPTIONS)
        ]


def _facts(board: BoardState, made: Category | None) -> str:
    """The `data-` attributes of `#board`, which its styles and scripts read."""
    state, mode = board.state, board.state.mode
    waiting = board.addresses.play(mode, _named_day(board), replay=True)
    is_on = board.game is not None and not board.has_ended
    clock = ("paused" if state.paused else "running") if is_on else "stopped"
    values = {
        "mode": mode.key,
        "seats": mode.seats,
        "rows": len(mode.categories),
        "totals": " ".join(map(str, state.totals)),
        "here": board.url if board.game else waiting,
        "waiting": waiting,  # leads to the game that a start has made
        "clock": clock if state.clock else None,
        "day": board.day and f"{board.day} {daily.stage_of(board.day, board.now)}",
        "made": made.key if made else None,
        "hinted": state.hinted_step,
        "can-hold": "" if is_on and state.can_hold else None,
    }
    return pieces.data_attributes(values)


def _fields(board: BoardState) -> str:
    """The hidden fields that let the board's form start a game and say that it sends all holds."""
    values = {
        "board": 1,
        "mode": board.state.mode.key,
        "replace": board.game.uuid if board.game else None,
        "date": _named_day(board),
        "today": None if _named_day(board) else board.day,
        "roll": 1 if board.state.mode.banks or not board.game else None,
    }
    return pieces.hidden_fields(values)


def _named_day(board: BoardState) -> date | None:
    """The date that the board's form names.

    It is None for a first attempt at today's Daily that has yet to start. Left open overnight,
    that page should lead to the next day's board, and a replay's page must not.
    """
    is_first = not (board.game or board.offers_replay)
    return None if is_first and board.day == daily.day_of(board.now) else board.day
