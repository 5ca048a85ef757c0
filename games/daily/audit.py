"""Checks what the leaderboards store: par and perfect, first attempts, standings and totals."""

from collections.abc import Callable, Iterator
from datetime import date

from games.core import counting, ranking
from games.core.audit import Fault
from games.core.columns import differing
from games.core.deleting import forget_subtotals
from games.core.transactions import lock_first, queued_transaction
from games.daily import services
from games.models import DailyBoard, Game, GameQuerySet, PeriodTotal, Player, Standing
from games.solver.par import day_targets

# Rebuilds what other features copy from these games.
RepairGames = Callable[[GameQuerySet], object]


def audit_leaderboards(
    games: GameQuerySet | None, repair: bool, repair_games: RepairGames
) -> Iterator[Fault]:
    """Checks the days, standings and totals that these games belong to, or else all of them."""
    dailies = ranking.dailies() if games is None else games & ranking.dailies()
    entries = set(dailies.values_list("player_id", "date"))
    days = {day for _, day in entries}
    players = {player_id for player_id, _ in entries}
    if games is None:  # these may have no game left
        players.update(PeriodTotal.objects.values_list("player_id", flat=True).distinct())
        entries.update(Standing.objects.values_list("player_id", "date"))
        days.update(DailyBoard.objects.values_list("date", flat=True))

    for each_day in sorted(filter(None, days)):
        yield from _target_faults(each_day, repair)
    for player_id, day in sorted(entries):
        if day and _fault(player_id, day):
            with queued_transaction():  # confirmed under lock, since they may be playing now
                lock_first(Player.objects.filter(pk=player_id))
                sentence = _fault(player_id, day)
                if repair:
                    _rebuild(player_id, day, repair_games)
            if sentence:
                yield Fault(f"Player {player_id}", sentence, repair)
                if not repair:  # their totals cannot be judged by a wrong standing
                    players.discard(player_id)
    for player_id in sorted(players):
        if _wrong_totals(player_id):
            yield from _confirmed_total_faults(player_id, repair)


def _wrong_totals(player_id: int) -> list[str]:
    stored, expected = services.stored_totals(player_id), services.expected_totals(player_id)
    return sorted(key for key in {*stored, *expected} if stored.get(key) != expected.get(key))


@queued_transaction()
def _confirmed_total_faults(player_id: int, repair: bool) -> list[Fault]:
    lock_first(Player.objects.filter(pk=player_id))
    wrong = _wrong_totals(player_id)
    if repair:
        services.rebuild_totals(player_id)
    return [
        Fault(f"Player {player_id}", f"the total for {key} differs from their standings.", repair)
        for key in wrong
    ]


def _target_faults(day: date, repair: bool) -> Iterator[Fault]:
    stored, expected = DailyBoard.objects.filter(date=day).first(), day_targets(day)._asdict()
    if wrong := differing(stored, expected) if stored else expected:
        if repair:
            DailyBoard.objects.update_or_create(date=day, defaults=expected)
        yield Fault(str(DailyBoard(date=day)), f"its marks should be {wrong}.", repair)


def _fault(player_id: int, day: date) -> str | None:
    games = Game.objects.filter(player_id=player_id, date=day)
    if set(games.values_list(counting.replay_column(), flat=True)) == {True}:
        return f"none of their games on {day} is marked as the first attempt."
    row = Standing.objects.filter(player_id=player_id, date=day).first()
    expected = services.expected_standing(player_id, day)
    differs = differing(row, expected) if row and expected else row or expected
    return f"the standing on {day} differs from their games." if differs else None


def _rebuild(player_id: int, day: date, repair_games: RepairGames) -> None:
    # A marked first attempt stands, even if it is not the earliest: a sign-in can leave it so.
    games = Game.objects.filter(player_id=player_id, date=day)
    first = games.order_by(counting.replay_column(), "started_at").first()
    if first and not counting.is_first_attempt(first):
        promoted = games.filter(pk=first.pk)
        promoted.update(is_replay=False)
        forget_subtotals(player_id)
        repair_games(promoted)  # a first attempt has mistakes to practise
    services.refresh_standing(player_id, day)
