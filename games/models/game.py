from datetime import date, datetime
from typing import Self
from uuid import UUID, uuid4

from django.db import models
from django.db.models import Q
from django.db.models.functions import Coalesce
from django.urls import reverse

from games import rules
from games.models.challenge import Challenge
from games.models.identity import Identity
from games.models.player import Player
from games.rules import CARDS, MODE_NAMES, MODES, PARTY, Mode, State, Status, daily, new_game
from games.rules.state import has_run_out

NAME_LENGTH = 20
# A shared game that counts for nobody until a chore has given it the default seat.
AWAITS_SEAT = Q(own_seat=None, seat_by_default=True)


class GameQuerySet(models.QuerySet["Game"]):
    def of(self, who: Identity) -> Self:
        return self.filter(**who.lookup("player__"))

    def with_status(self, status: str, now: datetime) -> Self:
        return self.filter(has_status(status, now))

    def finished(self, now: datetime) -> Self:
        return self.with_status(Status.FINISHED, now)

    def from_original(self, original: UUID) -> Self:
        """The game with this id, and its copies."""
        return self.alias(source=original_column()).filter(source=original)


def original_column() -> Coalesce:
    """The query form of `Game.original_id`."""
    return Coalesce("original", "uuid")


def has_status(status: str, now: datetime) -> Q:
    """The query form of `Game.status`."""
    if status == Status.FINISHED:
        return Q(logged_status=status) | Q(deadline__lte=now)
    return Q(logged_status=status) & (Q(deadline=None) | Q(deadline__gt=now))


def end_column() -> Coalesce:
    """The query form of `Game.ended_at`, for games that have ended."""
    return Coalesce("logged_end", "deadline")


def played_as(mode: Mode) -> Q:
    """The mode's games. A party's are those on its card, with any number of seats."""
    return Q(mode=mode.key, card=mode.chosen_card) if mode.is_party else Q(mode=mode.key)


def tried_on(day: date) -> Q:
    """The games that count as tries on a day's leaderboards, however they ended."""
    began = Q(started_at__gte=daily.opens_at(day), started_at__lt=daily.opens_at(day + daily.DAY))
    return Q(date=day, joined_late=False, imported=False) & began


def ended_in_time(day: date) -> Q:
    """The query form of `Game.why_late`, for a day's ended games."""
    return tried_on(day) & Q(logged_end__lte=daily.closes_at(day))


class Game(models.Model):
    """One game: who plays it, its mode and seed, and columns copied from its log of `Move`s."""

    uuid = models.UUIDField("id", default=uuid4, unique=True, editable=False)
    player = models.ForeignKey(Player, models.CASCADE, related_name="games", db_index=False)
    mode = models.CharField(max_length=12, choices=list(MODE_NAMES.items()))
    card = models.CharField(max_length=12, blank=True, help_text="A party's. Other modes have one.")
    date = models.DateField(null=True, blank=True, help_text="A Daily's UTC date.")
    seed = models.CharField(max_length=64, editable=False)
    names = models.JSONField(default=list, blank=True, help_text="Of the seats, if several.")
    own_seat = models.PositiveSmallIntegerField(
        null=True, blank=True, default=0, help_text="The owner's, from 0. Empty if they had none."
    )
    seat_by_default = models.BooleanField(
        default=False, help_text="A shared game in which the owner has not chosen their seat."
    )
    started_at = models.DateTimeField()
    is_replay = models.BooleanField(
        "replay", default=False, help_text="Not the player's first go at this Daily or challenge."
    )
    joined_late = models.BooleanField(
        default=False, help_text="Came from a guest after its day had closed, so it cannot rank."
    )
    challenge = models.ForeignKey(
        Challenge, models.SET_NULL, null=True, blank=True, related_name="entries", db_index=False
    )
    for_challenge = models.BooleanField(
        default=False, help_text="Begun as an entry, unlike the game that a challenge is made from."
    )
    entrant_name = models.CharField(max_length=NAME_LENGTH, blank=True, help_text="A guest's.")
    missed_close = models.BooleanField(
        default=False, help_text="Still open when its maker closed the challenge."
    )
    unlisted = models.BooleanField(
        default=False, help_text="An entry that came off its challenge's list before the close."
    )
    former_challenge = models.UUIDField(
        null=True, blank=True, help_text="The id of a challenge that was deleted with its club."
    )
    sealed_until = models.DateTimeField(
        null=True, blank=True, help_text="When its challenge closes. It outlives the challenge."
    )
    original = models.UUIDField(
        null=True, blank=True, help_text="A copy's: the id of the game as it was played."
    )
    imported = models.BooleanField(
        default=False, help_text="Came from a file, whose writer could choose its dice and times."
    )
    held = models.CharField(max_length=5, blank=True, help_text="The selection, between rolls.")

    # Copied from the log so that lists need not read it: see core/columns.py.
    log_length = models.PositiveIntegerField(default=0)
    logged_status = models.CharField(max_length=9, default=Status.PLAYING.value)
    last_move_at = models.DateTimeField()
    logged_end = models.DateTimeField(null=True, blank=True)
    deadline = models.DateTimeField(null=True, blank=True, help_text="Of a running Rush clock.")
    coached = models.BooleanField(default=False)
    score = models.PositiveIntegerField(default=0)
    rival_score = models.PositiveIntegerField(null=True, blank=True)  # the best of the other seats
    winners = models.PositiveSmallIntegerField(
        null=True, blank=True, help_text="Of a finished shared game: a bit for each seat in first."
    )
    yachts = models.PositiveIntegerField(default=0)
    streaks = models.JSONField()
    points = models.JSONField(help_text="By category.")
    faces = models.JSONField(help_text="How often each was rolled.")
    feats = models.PositiveIntegerField(
        null=True, blank=True, help_text="For trophies. Empty in older rows, until a chore says."
    )

    objects = GameQuerySet.as_manager()

    class Meta:
        permissions = [("audit_game", "Can audit game")]
        indexes = [
            models.Index(fields=["player", "started_at"], name="game_history"),
            models.Index(fields=["player", "mode", "score"], name="game_best"),
            models.Index(fields=["player", "mode", "started_at"], name="game_latest"),
            # With the mode, or SQLite finds a waiting game by reading all of that mode's.
            models.Index(fields=["player", "logged_status", "mode"], name="game_waiting"),
            models.Index(
                fields=["date", "logged_status", "score", "player"],
                condition=Q(date__isnull=False),
                name="game_by_day",
            ),
            models.Index(
                fields=["challenge"], condition=Q(challenge__isnull=False), name="game_entries"
            ),
            models.Index(
                fields=["former_challenge"],
                condition=Q(former_challenge__isnull=False),
                name="game_former_entries",
            ),
            models.Index(
                fields=["player", "challenge"],
                condition=Q(challenge__isnull=False),
                name="game_own_entries",
            ),
            models.Index(fields=["player"], condition=Q(feats=None), name="game_feats_unknown"),
            models.Index(fields=["player"], condition=AWAITS_SEAT, name="game_awaits_seat"),
            models.Index(
                fields=["original"], condition=Q(original__isnull=False), name="game_copies"
            ),
        ]
        constraints = [
            models.CheckConstraint(name="game_mode_exists", condition=Q(mode__in=list(MODE_NAMES))),
            models.CheckConstraint(
                name="only_a_party_has_a_card",
                condition=Q(mode=PARTY, card__in=list(CARDS)) | ~Q(mode=PARTY) & Q(card=""),
            ),
            models.CheckConstraint(
                name="game_status_exists",
                condition=Q(logged_status__in=[status.value for status in Status]),
            ),
            models.CheckConstraint(
                name="only_a_daily_has_a_date",
                condition=Q(mode="daily", date__isnull=False) | ~Q(mode="daily") & Q(date=None),
            ),
            models.UniqueConstraint(
                name="one_first_attempt_a_day",
                fields=["player", "date"],
                condition=Q(date__isnull=False, is_replay=False),
            ),
            models.UniqueConstraint(
                name="one_entry_each",
                fields=["challenge", "player"],
                condition=Q(challenge__isnull=False, is_replay=False),
            ),
            models.UniqueConstraint("player", original_column(), name="one_game_per_original"),
        ]

    def __str__(self) -> str:
        return f"{self.mode_rules.name} game {str(self.uuid)[:8]}"

    def get_absolute_url(self) -> str:
        return reverse("game", args=[self.uuid])

    @property
    def original_id(self) -> UUID:
        """The id that a game shares with all its copies."""
        return self.original or self.uuid

    @property
    def mode_rules(self) -> Mode:
        if self.mode == PARTY:
            return rules.seated(CARDS[self.card], len(self.names))
        mode = MODES[self.mode]
        return mode.as_challenge if self.for_challenge else mode

    def status(self, now: datetime) -> Status:
        return Status.FINISHED if has_run_out(self.deadline, now) else Status(self.logged_status)

    def ended_at(self, now: datetime) -> datetime | None:
        return self.deadline if has_run_out(self.deadline, now) else self.logged_end

    def why_late(self, now: datetime) -> daily.Late | None:
        """Why this Daily misses its day's leaderboards, if it does.

        An open game is judged as if it ended now.
        """
        if self.date is None:
            return None
        if self.imported:
            return daily.Late.IMPORTED
        if self.joined_late:
            return daily.Late.JOINED
        return daily.why_late(self.date, self.started_at, self.logged_end or now)

    def is_in_time(self, now: datetime) -> bool:
        """Whether this is a Daily that its day's leaderboards take, or still could."""
        return self.date is not None and self.why_late(now) is None

    @property
    def finished_in_time(self) -> bool:
        return self.logged_status == Status.FINISHED and self.is_in_time(self.last_move_at)

    def opening_state(self) -> State:
        return new_game(self.mode_rules, self.seed, self.started_at)
