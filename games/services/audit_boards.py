"""Doubts what the Daily boards keep: each day's marks, first attempts and standings."""

from collections.abc import Iterator
from datetime import date

from django.db import transaction

from games.models import DailyBoard, Game, Player, Standing
from games.services import standings
from games.services.audit import Fault
from games.services.figures import differing
from games.solver.marks import marks


def audit_boards(*, repair: bool = False) -> Iterator[Fault]:
    for board in DailyBoard.objects.all():
        if wrong := differing(board, marks(board.date)._asdict()):
            if repair:
                DailyBoard.objects.filter(pk=board.pk).update(**wrong)
            yield Fault(str(board), f"its marks should be {wrong}.", repair)

    played = Game.objects.filter(date__isnull=False).values_list("player_id", "date")
    for player_id, day in played.union(Standing.objects.values_list("player_id", "date")):
        if day and _fault(player_id, day):
            with transaction.atomic():  # confirmed under lock, since they may be playing now
                Player.objects.select_for_update().filter(pk=player_id).first()
                sentence = _fault(player_id, day)
                if repair:
                    _rebuild(player_id, day)
            if sentence:
                yield Fault(f"Player {player_id}", sentence, repair)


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
    if first := games.order_by("is_replay", "started_at").first():
        games.filter(pk=first.pk).update(is_replay=False)
    standings.refresh(player_id, day)
