"""Games as JSON and CSV. Exports are generated a batch of games at a time."""

import json
from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import Any

from games.core import counting
from games.core.disclosure import shown_seed
from games.core.log import DamagedLog, with_states
from games.lib.formatting import instant
from games.models import Game, GameQuerySet
from games.rules import Roll, State, Status, fingerprint
from games.stats import queries as stats
from games.stats.queries import GROUPS
from games.web import story
from games.web.downloads import csv_heading, csv_rows

FORMAT = 1

_TURN_COLUMNS = (
    *("game", "mode", "card", "date", "status", "coached", "started_at_utc"),
    *("round", "player", "roll_1", "held_1", "roll_2", "held_2", "roll_3"),
    *("category", "points", "running_total"),
    *("challenge", "replay", "damaged"),
)


def _turn(seat: int, rolls: Sequence[Roll], category: str | None, points: int | None) -> Any:
    listed = [{"held": list(roll.held), "dice": list(roll.dice)} for roll in rolls]
    return {"seat": seat, "category": category, "points": points, "rolls": listed}


def _challenge_of(game: Game) -> str | None:
    """The id of the challenge that the game was played as an entry in, which Stats count apart."""
    if not game.for_challenge:
        return None
    return str(game.challenge.uuid) if game.challenge else "deleted"


def record(
    game: Game, state: State, damage: DamagedLog | None, owner: str, now: datetime
) -> dict[str, Any]:
    status = state.status(now)
    turns = [_turn(turn.seat, turn.rolls, turn.category.key, turn.points) for turn in state.turns]
    if state.rolls:
        turns.append(_turn(state.seat, state.rolls, None, None))
    return {
        "format": FORMAT,
        "id": str(game.uuid),
        "mode": game.mode,
        "card": state.mode.card.key,
        "date": game.date.isoformat() if game.date else None,
        "status": status.value,
        "step": state.step,
        "started_at": instant(game.started_at),
        "ended_at": instant(state.ended_at(now)),
        "coached": state.coached,
        "replay": not counting.is_first_attempt(game),
        "challenge": _challenge_of(game),
        "entrant_name": game.entrant_name or None,
        "damaged": bool(damage),
        "imported": game.imported,
        "original": str(game.original_id),
        "seed_sha256": fingerprint(game.seed),
        "seed": shown_seed(game, now),
        "seats": game.names or [owner],
        "own_seat": game.own_seat,
        "totals": state.totals,
        "held": list(state.held) if status is Status.PLAYING else [],
        "seconds_left": state.seconds_left(now),
        "turns": turns,
    }


def history_json(games: GameQuerySet, owner: str, now: datetime, **personal: Any) -> Iterator[str]:
    totals = stats.add_totals({}, games, now)
    figures = {
        key: stats.figures(totals, group, stats.latest_scores(games, group, now))
        for key, group in GROUPS.items()
    }
    head = json.dumps({"format": FORMAT, "stats": figures, **personal})
    yield f'{head.removesuffix("}")}, "games": ['
    for number, replayed in enumerate(with_states(games)):
        yield f"{',' if number else ''}\n{json.dumps(record(*replayed, owner, now))}"
    yield "\n]}\n"


def history_csv(games: GameQuerySet, owner: str, now: datetime) -> Iterator[str]:
    yield csv_heading(_TURN_COLUMNS)
    for game, state, damage in with_states(games):
        rows = _turn_rows(game, state, owner, now)
        yield csv_rows([*row, "yes" if damage else "no"] for row in rows)


def _turn_rows(game: Game, state: State, owner: str, now: datetime) -> Iterator[list[Any]]:
    about = [game.uuid, game.mode, state.mode.card.name, game.date, state.status(now)]
    about += ["yes" if state.coached else "no", game.started_at]
    apart = [_challenge_of(game), "no" if counting.is_first_attempt(game) else "yes"]
    for line in story.lines(state, game.names or [owner]):
        throws = []
        for dice, kept in line.throws:
            # Spaces, since a spreadsheet would take 1-2-3 for a date and 1,2 for a number.
            throws += [" ".join(map(str, dice)), " ".join(str(dice[die]) for die in kept)]
        commit = [line.turn.category.key, line.turn.points] if line.turn else ["", ""]
        yield [
            *about,
            line.round,
            line.name,
            *[*throws, *[""] * 4][:5],
            *commit,
            line.total,
            *apart,
        ]
