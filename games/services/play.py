"""The rules service: every action on a game passes through here."""

import secrets
from collections.abc import Sequence
from datetime import date, datetime

from games import rules, sql, time
from games.models import Game, Identity, Move, Player
from games.models.move import to_digits
from games.queries.games import waiting_game
from games.queries.log import DamagedLog, log_of, replayed
from games.rules import Action, Entry, Kind, Mode, State, Status, daily
from games.services import limits, reviews, standings
from games.services.figures import assign, differing, figures, move_for
from games.services.transactions import queued_transaction
from games.solver.review import SeatReview, has_review, review_seat


def act(game: Game, action: Action, *, log: list[Entry] | None = None) -> State:
    """Plays the action and brings `game` up to date, or raises a Refusal and writes nothing.

    The rules are asked outside any lock. The write then claims the game only if its log is still
    the length that was read; whoever loses a race starts again, and meets the winner's move.
    Pass `log` only if it was read together with `game`.
    """
    log = log_of(game) if log is None else log
    while True:
        before = replayed(game, log)
        state, entry = rules.play(before, action, time.now())
        if entry is None and action.kind is not Kind.HOLD:
            return state  # already in force
        changes: dict[str, object] = {"held": to_digits(state.held)}
        if entry:
            changes |= differing(game, figures(game, state, [*log, entry]))
        move = move_for(game, len(log), before, entry) if entry else None
        # Worked out before the transaction and stored in it, so no crash can part it from the game.
        review = review_seat(state, 0) if has_review(state) else None
        if _write(game, changes, move, review):
            return state
        game.refresh_from_db()
        log = log_of(game)


def start(
    who: Identity,
    mode: Mode,
    *,
    day: date | None = None,
    names: Sequence[str] = (),
    roll: bool = False,
    replacing: Game | None = None,
    client: str | None = None,
) -> Game:
    """The game that is waiting in this mode, or else a new one.

    `replacing` is abandoned first, if still open. `client` is charged for a new game.
    """
    now = time.now()
    day = (day or daily.day_of(now)) if mode.dated else None
    if day:
        daily.check_exists(day, now)
        standings.ensure_board(day)
    with queued_transaction():
        # Locking the player makes two tabs take turns, so that they start one game.
        player, _ = Player.objects.select_for_update().get_or_create(**who.lookup())
        games = Game.objects.filter(player=player)
        replaced = replacing is not None and _abandon_if_open(replacing)
        if not replaced and (waiting := waiting_game(games, mode, day, now)):
            return waiting
        if client:
            limits.count_new_game(client, now)
        game = unplayed_game(player, mode, day, names, now)
        game.is_replay = day is not None and games.filter(date=day).exists()
        game.save()
        if day:
            standings.refresh(player.pk, day)
        if roll:
            act(game, Action(Kind.ROLL))
    return game


def unplayed_game(
    player: Player, mode: Mode, day: date | None, names: Sequence[str], now: datetime
) -> Game:
    """Not yet saved."""
    seed = daily.seed_of(day) if day else secrets.token_hex(32)
    game = Game(player=player, mode=mode.key, date=day, seed=seed, started_at=now)
    game.names = mode.seat_names(names)
    assign(game, figures(game, game.opening_state(), []))
    return game


def _abandon_if_open(game: Game) -> bool:
    try:
        act(game, Action(Kind.ABANDON))
    except rules.errors.GameOver:
        return False
    except DamagedLog:
        return _abandon_damaged(game)
    return True


def _abandon_damaged(game: Game) -> bool:
    """Frees the mode for a new game. The log keeps its gap, so the audit goes on reporting it."""
    now = time.now()
    if game.status(now) is not Status.PLAYING:
        return False
    move = move_for(game, game.log_length, game.opening_state(), Entry(Kind.ABANDON, now))
    changes = {"log_length": game.log_length + 1, "logged_status": Status.ABANDONED.value}
    times = {"last_move_at": now, "logged_end": now, "deadline": None}
    return _write(game, {**changes, **times}, move, None)


@queued_transaction()
def _write(
    game: Game, changes: dict[str, object], move: Move | None, review: SeatReview | None
) -> bool:
    """False, with nothing written, if the log has grown since `game` was read."""
    finishes_daily = game.date is not None and changes.get("logged_status") == Status.FINISHED
    # Player before game, the order in which every other service locks them.
    owner = standings.lock_owner(game) if finishes_daily else None
    if not sql.update(Game, changes, id=game.pk, log_length=game.log_length):
        return False
    if move:
        sql.insert(move)
    if review:
        reviews.store(game, review)
    if owner and game.date:
        standings.refresh(owner, game.date)
    assign(game, changes)
    return True
