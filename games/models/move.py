from collections.abc import Iterable
from functools import cache
from typing import Any

from django.db import models
from django.db.models import Q

from games.models.game import Game
from games.rules import Kind

_COMMITS = [Kind.SCORE.value, Kind.BANK.value]
_LOGGED = [kind.value for kind in Kind if kind is not Kind.HOLD]


def to_digits(numbers: Iterable[int]) -> str:
    return "".join(map(str, numbers))


@cache
def from_digits(digits: str) -> tuple[int, ...]:
    return tuple(map(int, digits))


class Move(models.Model):
    """One line of a game's roll log. Rows are inserted, and never changed."""

    game = models.ForeignKey(Game, models.CASCADE, related_name="moves", db_index=False)
    sequence = models.PositiveIntegerField()
    kind = models.CharField(max_length=7)
    at = models.DateTimeField()
    turn = models.PositiveIntegerField(help_text="From 0, across seats.")
    seat = models.PositiveSmallIntegerField()
    roll = models.PositiveSmallIntegerField(help_text="Rolls made in the turn, with this move.")
    held = models.CharField(max_length=4, blank=True, help_text="Places, such as 014.")
    dice = models.CharField(max_length=5, blank=True, help_text="Faces, such as 33515.")
    category = models.CharField(max_length=15, blank=True)
    points = models.PositiveSmallIntegerField(null=True, blank=True)

    class Meta:
        default_permissions = ()
        constraints = [
            models.UniqueConstraint(name="one_move_per_sequence", fields=["game", "sequence"]),
            models.UniqueConstraint(
                name="each_category_once",
                fields=["game", "seat", "category"],
                condition=Q(kind=Kind.SCORE.value),
            ),
            models.CheckConstraint(name="move_kind_exists", condition=Q(kind__in=_LOGGED)),
            models.CheckConstraint(name="three_rolls_at_most", condition=Q(roll__lte=3)),
            models.CheckConstraint(
                name="commit_has_a_roll_and_points",
                condition=~Q(kind__in=_COMMITS) | Q(roll__gte=1, points__isnull=False),
            ),
        ]

    def __str__(self) -> str:
        return f"Move {self.sequence}: {self.kind}"

    def save(self, *args: Any, **kwargs: Any) -> None:
        if not self._state.adding:
            raise TypeError("The roll log is insert-only.")
        super().save(*args, **kwargs)
