"""The whole audit: each log and all that is copied from it, then each feature's own check."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cache
from typing import NamedTuple

from games.clubs.audit import audit_clubs
from games.core.audit import Fault, check_log
from games.core.columns import copied_columns, differing, feats_for
from games.core.deleting import forget_subtotals
from games.core.log import in_batches
from games.core.transactions import lock_all, lock_first, queued_transaction
from games.daily.audit import audit_leaderboards
from games.models import Game, GameQuerySet, Move, Player
from games.models.move import to_digits
from games.moderation.audit import (
    game_evidence_fault,
    may_have_evidence,
    player_evidence_faults,
    repair_game_evidence,
)
from games.moderation.services import evidence_columns
from games.review.audit import review_faults
from games.review.services import rebuild_review
from games.rules import State
from games.rules.dice import DICE
from games.solver.foresight import Logs, weigh
from games.solver.review import SeatReview, has_review, review_seat
from games.stats.audit import audit_subtotals


class _Solver:
    """Remembers the solver's answers for one game, so that it need not run under a lock."""

    def __init__(self) -> None:
        self.review: Callable[[State, int], SeatReview] = cache(review_seat)
        self.weigh: Callable[[State], Logs] = cache(
            lambda state: weigh(state, self.review(state, 0))
        )


def audit_games(games: GameQuerySet, *, repair: bool = False) -> Iterator[list[Fault]]:
    """Yields a list of faults for each game. It is empty for a sound game."""
    with_copies = games.select_related("review", "evidence", "unweighed")
    for batch in in_batches(with_copies.prefetch_related("challenge", "mistakes")):
        logs: dict[int, list[Move]] = defaultdict(list)
        for move in Move.objects.filter(game__in=batch).order_by("game_id", "sequence"):
            logs[move.game_id].append(move)
        for game in batch:
            # A game in play can look wrong between two reads, so a fault is confirmed under lock.
            solve = _Solver()
            suspect = _faults(game, logs[game.pk], solve, repair=False)
            yield _confirmed_faults(game.pk, solve, repair) if suspect else []


@queued_transaction()
def _confirmed_faults(game_id: int, solve: _Solver, repair: bool) -> list[Fault]:
    owners = lock_all(Player.objects.filter(games=game_id))
    game = lock_first(Game.objects.filter(pk=game_id))
    faults = _faults(game, list(game.moves.order_by("sequence")), solve, repair) if game else []
    if faults and repair:
        for owner in owners:
            forget_subtotals(owner)
    return faults


def _faults(game: Game, moves: list[Move], solve: _Solver, repair: bool) -> list[Fault]:
    subject = f"Game {game.uuid}"
    state, log, damage = check_log(game, moves)
    if damage:
        return [Fault(subject, damage)]

    if (seat := game.own_seat) is not None and seat >= state.mode.seats:
        return [Fault(subject, f"its owner's seat is {seat}, which it does not have.")]

    expected = copied_columns(game, state, log)
    review = solve.review(state, seat) if seat is not None and has_review(state) else None
    if game.feats is not None:
        expected["feats"] = feats_for(game, state, review)
    if not set(game.held) <= set(to_digits(DICE)):  # any selection of real dice is sound
        expected["held"] = to_digits(state.held)
    if game.challenge:
        expected["sealed_until"] = game.challenge.closes_at
    wrong = differing(game, expected)
    sentences = [
        f"{name} is stored as {getattr(game, name)}, but the log gives {value}."
        for name, value in wrong.items()
    ]
    if repair and wrong:
        Game.objects.filter(pk=game.pk).update(**wrong)

    game.coached = state.coached  # practice follows the log, even where this copy is wrong
    in_review = list(review_faults(game, review))
    if repair and in_review:
        rebuild_review(game, review)
    sentences += in_review

    weighed = None
    if may_have_evidence(game, state):
        weighed = evidence_columns(game, state, solve.review(state, 0), solve.weigh(state))
    if in_evidence := game_evidence_fault(game, weighed):
        sentences.append(in_evidence)
        if repair:
            repair_game_evidence(game, weighed)
    return [Fault(subject, sentence, repair) for sentence in sentences]


class Report(NamedTuple):
    games: int
    faults: list[Fault]

    @property
    def repaired(self) -> int:
        return sum(fault.repaired for fault in self.faults)

    @property
    def summary(self) -> str:
        return f"Games audited: {self.games:,}. Faults: {len(self.faults)}."


def run_audit(
    games: GameQuerySet | None = None,
    *,
    repair: bool = False,
    after_each_game: Callable[[], object] = lambda: None,
) -> Report:
    """Audits these games with their days and standings, or else the whole site."""
    count, faults = 0, []
    for found in audit_games(Game.objects.all() if games is None else games, repair=repair):
        count += 1
        faults += found
        after_each_game()
    # Second, since a standing is rebuilt from the games' repaired scores.
    faults += audit_leaderboards(games, repair, lambda some: list(audit_games(some, repair=True)))
    # And a player's evidence from the games that those standings rank, if they are sound.
    unsound = {fault.subject for fault in faults if not fault.repaired}
    for player_id, sentence in player_evidence_faults(games, repair):
        if (subject := f"Player {player_id}") not in unsound:
            faults.append(Fault(subject, sentence, repair))
    faults += audit_subtotals(games, repair)
    if games is None:
        faults += audit_clubs(repair=repair)
    return Report(count, faults)
