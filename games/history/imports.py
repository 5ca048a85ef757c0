"""Reads an `export.json` from any release back into games and their logs. It trusts none of it."""

import json
import zlib
from collections import Counter
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from enum import StrEnum
from typing import Any, NamedTuple
from uuid import UUID

from games.core.seats import default_seat
from games.history.exports import FORMAT
from games.lib.names import MAX_LENGTH
from games.models import Game
from games.moves import LOG_LIMIT
from games.rules import Kind, LogEntry, Mode, Refusal, Status, card_named, mode_named, seated
from games.rules.modes import stand_in
from games.web.forms import tidy_name

MOST_MEGABYTES = 50
MOST_BYTES = MOST_MEGABYTES * 1_000_000
MOST_GAMES = 20_000
_BATCH_BYTES = 10_000  # about four games
_RECORD_BYTES = 100 * LOG_LIMIT
_EARLIEST = datetime(2020, 1, 1, tzinfo=UTC)  # Stats goes through every week since a first game


class NotAnExport(Refusal):
    sentence = (
        "We can’t import that file. Use the yacht-history file from “Download as JSON” on the "
        "other site’s History page."
    )


class BrokenExport(Refusal):
    sentence = (
        "That file is cut off or damaged at line {line}. Download it again and try the new one."
    )


class LaterFormat(Refusal):
    sentence = "That file comes from a newer version of Yacht Dice. This site needs an upgrade."


class TooLarge(Refusal):
    sentence = f"A file can be up to {MOST_MEGABYTES} MB, with up to {MOST_GAMES:,} games."


class Outcome(StrEnum):
    """What became of one game of a file. The values are stored."""

    ADDED = "added"
    HELD = "held"
    OPEN = "open"
    SEALED = "sealed"
    MISDATED = "misdated"
    FAULTY = "faulty"


class LeftOut(Exception):
    def __init__(self, why: Outcome) -> None:
        self.why = why


class Export(NamedTuple):
    games: int
    batches: list[bytes]
    player: str  # whose games they seem to be, if the file says


def read_export(data: bytes) -> Export:
    """Splits a file into batches of records, or raises a Refusal that says what to send."""
    games, solo, shared = 0, Counter[str](), Counter[str]()

    def packed(found: dict[str, Any]) -> object:
        """Turns each record back into text at once, since as objects it is ten times the size."""
        nonlocal games
        if "turns" not in found:
            return found
        if (games := games + 1) > MOST_GAMES:
            raise TooLarge
        match found:
            case {"seats": [str(name)]} if name != "Guest":
                solo[name] += 1
            case {"seats": list(names), "own_seat": int(seat)} if 0 <= seat < len(names) > 1:
                shared[str(names[seat])] += names[seat] != stand_in(seat)
        return json.dumps(found, separators=(",", ":")).encode()

    try:
        export = json.loads(data, object_hook=packed)
    except json.JSONDecodeError as error:
        is_json = error.doc[:100].lstrip().startswith("{")
        raise (BrokenExport(line=error.lineno) if is_json else NotAnExport()) from None
    except (ValueError, TypeError, RecursionError):
        raise NotAnExport from None
    match export:
        case {"format": int(version)} if version > FORMAT:
            raise LaterFormat
        case {"format": _, "games": list(records)}:
            if len(records) > MOST_GAMES:
                raise TooLarge
            return Export(len(records), list(_batches(records)), _commonest(solo or +shared))
    raise NotAnExport


def _commonest(names: Counter[str]) -> str:
    name = max(names, key=names.__getitem__, default="")
    return "".join(filter(str.isprintable, name[:MAX_LENGTH])).strip()


def _batches(records: list[object]) -> Iterator[bytes]:
    batch, size = [], 0
    for number, record in enumerate(records, 1):
        text = record if isinstance(record, bytes) and len(record) <= _RECORD_BYTES else b"null"
        batch.append(text)
        size += len(text)
        if size >= _BATCH_BYTES or number == len(records):
            yield zlib.compress(b"[%b]" % b",".join(batch))
            batch, size = [], 0


def records_in(batch: bytes) -> list[Any]:
    return list(json.loads(zlib.decompress(batch)))


def read_record(record: Any, username: str, now: datetime) -> tuple[Game, list[LogEntry]]:
    """Returns the unsaved game and the log that a record describes, or raises LeftOut."""
    try:
        if record.get("damaged"):
            raise LeftOut(Outcome.FAULTY)
        if Status(record["status"]) is Status.PLAYING:
            raise LeftOut(Outcome.OPEN)
        if record["seed"] is None:
            raise LeftOut(Outcome.SEALED)
        began, ended = map(_moment, (record["started_at"], record["ended_at"]))
        if not (min(began, ended) >= _EARLIEST and max(began, ended) <= now):
            raise LeftOut(Outcome.MISDATED)
        game = _game(record, username, began)
        return game, _log(record, game.mode_rules, began, max(began, ended))
    except (Refusal, LookupError, TypeError, ValueError, AttributeError, OverflowError):
        raise LeftOut(Outcome.FAULTY) from None


def _moment(text: str) -> datetime:
    moment = datetime.fromisoformat(text)
    return moment.replace(tzinfo=moment.tzinfo or UTC).astimezone(UTC)


def _game(record: dict[str, Any], username: str, began: datetime) -> Game:
    """The game as it began. Earlier releases wrote no card, challenge, original or own seat."""
    mode, seed = mode_named(record["mode"]), record["seed"]
    if not (seed.isascii() and seed.isprintable() and len(seed) <= 64):
        raise ValueError(seed)
    if mode.is_party:
        mode = seated(card_named(record["card"]), len(record["seats"]))
    game = Game(mode=mode.key, card=mode.chosen_card, seed=seed, started_at=began, imported=True)
    game.original = UUID(record.get("original") or record["id"])
    game.date = _moment(record["date"]).date() if mode.dated else None
    game.for_challenge = mode.takes_challenges and bool(record.get("challenge"))
    game.is_replay = (mode.dated or game.for_challenge) and bool(record["replay"])
    if mode.has_rivals:
        # Half a surrogate pair is valid JSON, but no database takes it.
        names = [tidy_name(name.encode(errors="replace").decode()) for name in record["seats"]]
        game.names = mode.seat_names(names)
        seat = record.get("own_seat", default_seat(game.names, username))
        game.own_seat = None if seat is None else int(seat)
    return game


def _log(record: dict[str, Any], mode: Mode, began: datetime, ended: datetime) -> list[LogEntry]:
    """The record's moves. It has no times for them, so all but the last are logged at the start."""
    log = []
    for turn in record["turns"]:
        for roll in turn["rolls"]:
            held = tuple(sorted(map(int, roll["held"])))
            log.append(LogEntry(Kind.ROLL, began, held, tuple(roll["dice"])))
        if turn["category"] is not None:
            kind = Kind.BANK if mode.banks else Kind.SCORE
            category = str(turn["category"])
            log.append(LogEntry(kind, began, (), log[-1].dice, category, turn["points"]))
    if len(log) > LOG_LIMIT:
        raise ValueError(len(log))
    if record["coached"]:
        log.insert(1, LogEntry(Kind.HINT, began))

    if record["status"] == Status.ABANDONED:
        if mode.time_limit:  # paused with the time that it had left
            left = timedelta(seconds=record["seconds_left"])
            log.append(LogEntry(Kind.PAUSE, min(max(began, began + mode.time_limit - left), ended)))
        return [*log, LogEntry(Kind.ABANDON, ended)]
    if not mode.time_limit:
        return [*log[:-1], log[-1]._replace(at=ended)]
    if (resumed := ended - mode.time_limit) > began:  # one pause brings the deadline to its end
        log += [LogEntry(Kind.PAUSE, began), LogEntry(Kind.RESUME, resumed)]
    return log
