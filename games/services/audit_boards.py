"""Checks what the Daily boards store: each day's par and perfect, first attempts and standings."""

from collections.abc import Iterator
from datetime import date

from django.db import transaction

from games.models import DailyBoard, Game, GameQuerySet, Player, Standing
from games.services import standings
from games.services.audit import Fault, audit_games
from games.services.figures import differing
from games.solver.marks import marks


def audit_boards(*, repair: bool = False, games: GameQuerySet | None = None) -> Iterator[Fault]:
    """Checks the days and standings that these games belong to, or else all of them."""
    dailies = (Game.objects.all() if games is None else games).filter(date__isnull=False)
    entries = set(dailies.values_list("player_id", "date"))
    days = {day for _, day in entries}
    if games is None:  # these may have no game left
        entries.update(Standing.objects.values_list("player_id", "date"))
        days.update(DailyBoard.objects.values_list("date", flat=True))

    for board_day in sorted(filter(None, days)):
        yield from _marks_faults(board_day, repair)
    for player_id, day in sorted(entries):
        if day and _fault(player_id, day):
            with transaction.atomic():  # confirmed under lock, since they may be playing now
                Player.objects.select_for_update().filter(pk=player_id).first()
                sentence = _fault(player_id, day)
                if repair:
                    _rebuild(player_id, day)
            if sentence:
                yield Fault(f"Player {player_id}", sentence, repair)


def _marks_faults(day: date, repair: bool) -> Iterator[Fault]:
    board, due = DailyBoard.objects.filter(date=day).first(), marks(day)._asdict()
    if wrong := differing(board, due) if board else due:
        if repair:
            DailyBoard.objects.update_or_create(date=day, defaults=due)
        yield Fault(str(DailyBoard(date=day)), f"its marks should be {wrong}.", repair)


def _fault(player_id: int, day: date) -> str | None:
    replays = Game.objects.filter(player_id=player_id, date=day).values_list("is_replay", flat=True)
    if set(replays) == {True}:
        return f"none of their games on {day} is marked as the first attempt."
    row = Standing.objects.filter(player_id=player_id, date=day).first()
    due = standings.standing_for(player_id, day)
    differs = differing(row, due) if row and due else row or due
    return f"the standing on {day} differs from their games." if differs else None


def _rebuild(player_id: int, day: date) -> None:
    # A marked first attempt stands, even if it is not the earliest: a sign-in can leave it so.
    games = Game.objects.filter(player_id=player_id, date=day)
    first = games.order_by("is_replay", "started_at").first()
    if first and first.is_replay:
        promoted = games.filter(pk=first.pk)
        promoted.update(is_replay=False)
        list(audit_games(promoted, repair=True))  # a first attempt has mistakes to practise
    standings.refresh(player_id, day)
