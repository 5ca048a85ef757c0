"""The one write path: starts a game, makes a move, and updates all that is copied from its log."""

import secrets
from collections.abc import Sequence
from datetime import date, datetime

from games import rules
from games.core.columns import assign, copied_columns, differing, feats_for, move_for, own_review
from games.core.deleting import forget_subtotals
from games.core.games import first_attempt, waiting_game
from games.core.log import DamagedLog, log_of, state_from
from games.core.seats import SeatChoice, seat_columns, seat_named
from games.core.transactions import lock_all, lock_owner, lock_player, queued_transaction
from games.daily.services import count_result, count_try, ensure_day
from games.lib import sql, time
from games.models import Claim, Game, Identity, Move, Player, User
from games.models.move import to_digits
from games.moderation.services import Weighed, evidence_for, store_evidence
from games.review.services import store_review
from games.rules import Action, Kind, LogEntry, Mode, Refusal, State, Status, daily, play
from games.rules.state import has_run_out
from games.solver.review import SeatReview
from games.web import limits

# These leave the selection of holds alone, which another request may be saving just then.
_BESIDE_THE_DICE = (Kind.PAUSE, Kind.RESUME, Kind.HINT)


class NotReplaceable(Refusal):
    sentence = "The game you’re replacing is from another mode or day."


def act(game: Game, action: Action, *, log: list[LogEntry] | None = None) -> State:
    """Plays the action and brings `game` up to date, or raises a Refusal and writes nothing.

    The rules are asked outside any lock. The write then claims the game only if its log is still
    the length that was read; whoever loses a race starts again, and meets the winner's move.
    Pass `log` only if it was read together with `game`.
    """
    log = log_of(game) if log is None else log
    while True:
        before = state_from(game, log)
        state, entry = play(before, action, time.now())
        if entry is None:
            if action.kind is not Kind.HOLD or _save_hold(game, state):
                return state  # saved, or already in force
        else:
            _check_log_has_room(len(log), action.kind)
            changes = differing(game, copied_columns(game, state, [*log, entry]))
            if action.kind not in _BESIDE_THE_DICE:
                changes["held"] = to_digits(state.held)
            # Worked out before the transaction and stored in it, so that a crash cannot lose it.
            review = own_review(game, state)
            weighed = evidence_for(game, state, review)
            changes |= differing(game, {"feats": feats_for(game, state, review)})
            if _write(game, changes, move_for(game, len(log), before, entry), review, weighed):
                return state
        game.refresh_from_db()
        log = log_of(game)


def bank_and_roll(game: Game, bank: Action, *, log: list[LogEntry] | None = None) -> State:
    """Banks, and makes the next turn's first roll: both or neither."""
    with queued_transaction():
        banked = act(game, bank, log=log)
        return act(game, Action(Kind.ROLL, banked.step))


def start(
    who: Identity,
    mode: Mode,
    *,
    day: date | None = None,
    names: Sequence[str] = (),
    own_seat: SeatChoice = None,
    kept: Sequence[User] = (),
    roll: bool = False,
    replacing: Game | None = None,
    client: str | None = None,
) -> Game:
    """Returns the game that is waiting in this mode, or else starts one.

    `replacing` is abandoned first, if still open; but seats that have yet to roll only take the new
    names and card, since there is nothing to abandon. `client` is charged for a new game.
    Each of `kept` whose name is on another seat is promised a copy.
    """
    now = time.now()
    day = _day_to_play(mode, day, now)
    mode.check_names(names)
    if replacing:
        check_replaceable(replacing, mode, day)
    if day:
        ensure_day(day)
    with queued_transaction():
        if kept:
            users = lock_all(User.objects.filter(pk__in=[who.user_id, *(user.pk for user in kept)]))
            kept = [user for user in kept if user.pk in users]
        player = lock_player(who)  # so that two tabs take turns, and start one game
        games = Game.objects.filter(player=player)
        if replacing and _reseat_if_unrolled(replacing, player, mode, names, own_seat, kept):
            replacing.claims.all().delete()
            _promise_seats(replacing, kept)
            if roll:
                act(replacing, Action(Kind.ROLL, step=0))
            return replacing
        replaced = replacing is not None and abandon_if_open(replacing)
        # An entry was never the mode's waiting game, so one may still be there.
        frees_mode = replaced and replacing is not None and not replacing.for_challenge
        if not frees_mode and (waiting := waiting_game(games, mode, day, now)):
            return waiting
        if client:
            limits.count_new_game(client, now)
        game = unplayed_game(player, mode, day, names, now, own_seat, kept)
        game.is_replay = day is not None and first_attempt(games, day) is not None
        game.save()
        forget_subtotals(player.pk, since=now)
        _promise_seats(game, kept)
        count_try(game)
        if roll:
            act(game, Action(Kind.ROLL), log=[])
    return game


def check_replaceable(game: Game, mode: Mode, day: date | None) -> None:
    """Raises NotReplaceable unless the old game has the new one's mode and day.

    Otherwise two games of that kind would be open.
    """
    day = _day_to_play(mode, day, time.now())
    if game.mode not in mode.interchangeable_keys or game.date != day:
        raise NotReplaceable


def _day_to_play(mode: Mode, day: date | None, now: datetime) -> date | None:
    if not mode.dated:
        return None
    day = day or daily.day_of(now)
    daily.check_exists(day, now)
    return day


def unplayed_game(
    player: Player,
    mode: Mode,
    day: date | None,
    names: Sequence[str],
    now: datetime,
    own_seat: SeatChoice = None,
    kept: Sequence[User] = (),
) -> Game:
    """A new game with its seed and opening figures, not yet saved."""
    seed = daily.seed_of(day) if day else secrets.token_hex(32)
    game = Game(player=player, mode=mode.key, date=day, seed=seed, started_at=now)
    if mode.has_rivals:
        assign(game, _seating(player, mode, names, own_seat, kept))
    state = game.opening_state()
    assign(game, copied_columns(game, state, []) | {"feats": feats_for(game, state, None)})
    return game


def _seating(
    player: Player, mode: Mode, names: Sequence[str], own_seat: SeatChoice, kept: Sequence[User]
) -> dict[str, object]:
    names, username = mode.seat_names(names), player.user.username if player.user else ""
    seat = seat_columns(names, username, own_seat, [user.username for user in kept])
    return {"mode": mode.key, "card": mode.chosen_card, "names": names, **seat}


def _promise_seats(game: Game, kept: Sequence[User]) -> None:
    """Notes whose each other seat is. A name that could be either of two players is nobody's."""
    seats = [seat_named(game.names, user.username) for user in kept]
    Claim.objects.bulk_create(
        Claim(game=game, seat=seat, user=user)
        for user, seat in zip(kept, seats, strict=True)
        if seat is not None and seat != game.own_seat and seats.count(seat) == 1
    )


def _reseat_if_unrolled(
    game: Game,
    player: Player,
    mode: Mode,
    names: Sequence[str],
    own_seat: SeatChoice,
    kept: Sequence[User],
) -> bool:
    if not mode.has_rivals or game.log_length:
        return False
    return _write(game, _seating(player, mode, names or game.names, own_seat, kept), None, None)


def abandon_if_open(game: Game) -> bool:
    try:
        act(game, Action(Kind.ABANDON))
    except rules.errors.GameOver:
        return False
    except DamagedLog:
        return _abandon_damaged(game)
    return True


def _abandon_damaged(game: Game) -> bool:
    """Abandons a game whose log is damaged, which frees its mode for a new game.

    The log keeps its gap, so the audit goes on reporting it.
    """
    now = time.now()
    if game.status(now) is not Status.PLAYING:
        return False
    move = move_for(game, game.log_length, game.opening_state(), LogEntry(Kind.ABANDON, now))
    changes = {"log_length": game.log_length + 1, "logged_status": Status.ABANDONED.value}
    ending = {"last_move_at": now, "logged_end": now, "deadline": None, "feats": 0}
    return _write(game, {**changes, **ending}, move, None)


def _save_hold(game: Game, state: State) -> bool:
    """Saves the selection of holds. Returns False if a roll, a commit or the end came first.

    A pause or a hint that came first does not stop it.
    """
    while not _write(game, {"held": to_digits(state.held)}, None, None):
        game.refresh_from_db()
        latest = state_from(game, log_of(game))
        if (latest.step, latest.logged_status) != (state.step, state.logged_status):
            return False
    return True


@queued_transaction()
def _write(
    game: Game,
    changes: dict[str, object],
    move: Move | None,
    review: SeatReview | None,
    weighed: Weighed | None = None,
) -> bool:
    """Stores a move with all that follows from it, in one transaction.

    Returns False, with nothing written, if the log or own seat has changed since `game` was read.
    """
    finishes_daily = game.date is not None and changes.get("logged_status") == Status.FINISHED
    if finishes_daily:
        lock_owner(game)  # player before game, as every other service locks them
    if not sql.update(
        Game, changes, id=game.pk, log_length=game.log_length, own_seat=game.own_seat
    ):
        return False
    if move:
        sql.insert(move)
    if finishes_daily:
        game.refresh_from_db(fields=["is_replay", "joined_late"])  # a sign-in may have set them
        count_result(game)
    if review:
        store_review(game, review)
    if weighed:
        store_evidence(game, weighed)
    # Asked last, since the write may have waited, and others have seen the game end meanwhile.
    if has_run_out(game.deadline, time.now()):
        raise rules.errors.TimeUp
    assign(game, changes)
    return True


# Only Rush could reach it, at over thirty actions a second for its whole minute.
LOG_LIMIT = 2_000


class LogFull(Refusal):
    sentence = (
        f"This game has hit the limit of {LOG_LIMIT:,} actions. "
        "You keep your points, and it ends when time runs out."
    )


def _check_log_has_room(length: int, kind: Kind) -> None:
    """Raises LogFull if the game may log no more actions of this kind.

    This is not one of the rules, so that a longer log which is already stored still audits clean.
    """
    if length >= LOG_LIMIT and kind not in (Kind.RESUME, Kind.ABANDON):  # both lead to its end
        raise LogFull
