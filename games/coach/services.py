"""Starts a practice set, records an answer, and files older games' costs by habit."""

from contextlib import suppress
from datetime import timedelta
from random import Random
from threading import Lock

from django.db.models import F

from games.coach.habits import recent_games
from games.coach.queries import Puzzle, deal, sets_of, untouched_set
from games.core.log import DamagedLog, state_of
from games.core.transactions import lock_all, lock_first, lock_player, queued_transaction
from games.lib import time
from games.lib.write_queue import unless_busy
from games.models import (
    Exercise,
    Game,
    GameQuerySet,
    Identity,
    Mistake,
    Player,
    PracticeSet,
    Repeat,
    Review,
)
from games.review.queries import option_for
from games.rules import Action, Card, Refusal
from games.rules.translation import translated
from games.solver import Option
from games.solver.drills import Scene
from games.solver.habits import costs_by_habit
from games.solver.review import review_seat
from games.web import limits

SETS_KEPT = 20  # for each player
REST = timedelta(hours=24)  # so that a miss returns on a later day in every time zone


class NothingToDeal(Refusal):
    sentence = "That habit hardly ever comes up on the {card} card. Pick another, or try a mix."


def start_set(who: Identity, card: Card, habit: str = "", *, client: str = "") -> PracticeSet:
    """Deals a new set, and deletes the player's oldest if they are past the limit.

    A second tap gets the same set.
    """
    if waiting := untouched_set(who, card, habit):
        return waiting
    limits.count_new_game(client, time.now())
    exercises = deal(who, card, habit, time.now(), Random())  # too slow to hold a lock over
    if not exercises:
        raise NothingToDeal(card=translated(card.name))
    with queued_transaction():
        player = lock_player(who)
        if waiting := untouched_set(who, card, habit):
            return waiting
        started = PracticeSet.objects.create(player=player, card=card.key, habit=habit)
        for number, exercise in enumerate(exercises, start=1):
            exercise.practice_set, exercise.number = started, number
        Exercise.objects.bulk_create(exercises)
        oldest = list(sets_of(who).values_list("pk", flat=True)[SETS_KEPT:])
        PracticeSet.objects.filter(pk__in=oldest).delete()
    return started


@queued_transaction()
def skip(exercise: Exercise) -> None:
    Exercise.objects.filter(pk=exercise.pk, cost=None).update(skipped=True)


@queued_transaction()
def answer(exercise: Exercise, action: Action) -> bool:
    """Records the answer to a position of a set. Returns False if another answer came first."""
    scene = Scene.from_code(exercise.scene)
    tried = option_for(scene.state, action)
    cost, category = scene.position.cost(tried), tried.category.key if tried.category else ""
    player = lock_first(Player.objects.filter(practice_sets=exercise.practice_set))
    unanswered = Exercise.objects.filter(pk=exercise.pk, cost=None)
    if player and unanswered.update(category=category, hold=tried.hold, cost=cost, skipped=False):
        _count(player.pk, scene, exercise.habit, exercise.mistake_id, missed=bool(cost))
    stored = Exercise.objects.values_list("category", "hold").get(pk=exercise.pk)
    return stored == (category, list(tried.hold))


@queued_transaction()
def try_mistake(puzzle: Puzzle, action: Action, tries_seen: int | None = None) -> Option:
    """Counts a try at one of the player's own mistakes, and returns the option tried.

    `tries_seen` is the count that the form showed. With it, an answer sent twice counts once,
    and none counts in the day after a miss, whose page has just shown the answer.
    """
    tried, mistake = option_for(puzzle.state, action), puzzle.mistake
    player = lock_first(Player.objects.filter(games=mistake.game_id))
    stored = Mistake.objects.filter(pk=mistake.pk, solved_at=None).first()
    is_resting = Repeat.objects.filter(mistake=mistake, due_at__gt=time.now()).exists()
    if (
        player
        and stored
        and (tries_seen is None or (tries_seen == stored.tries and not is_resting))
    ):
        missed = bool(puzzle.decision.position.cost(tried))
        _count(player.pk, Scene.of(puzzle.state), puzzle.habit, mistake.pk, missed=missed)
    return tried


def _count(player: int, scene: Scene, habit: str, mistake: int | None, *, missed: bool) -> None:
    now = time.now()
    if mistake:
        Mistake.objects.filter(pk=mistake, solved_at=None).update(
            tries=F("tries") + 1, solved_at=None if missed else now
        )
    if not missed:
        Repeat.objects.filter(player=player, scene=scene.code).delete()
        return
    values = {"card": scene.card.key, "habit": habit, "mistake_id": mistake, "due_at": now + REST}
    Repeat.objects.update_or_create(player_id=player, scene=scene.code, defaults=values)


# So that moves share the GIL with one such request at most, and a second tab finds the work done.
_filing = Lock()


def file_recent(games: GameQuerySet) -> list[Game]:
    """Returns the player's recent games, first filing their costs by habit where needed.

    A game whose log is damaged stays unfiled.
    """
    recent = recent_games(games)
    if not _unfiled(recent):
        return recent
    with _filing:
        recent, filed = recent_games(games), []
        for game in _unfiled(recent):
            with suppress(DamagedLog):
                review = review_seat(state_of(game), game.own_seat or 0)
                game.review.habit_costs = costs_by_habit(review)
                filed.append(game.review)
        if filed:
            with unless_busy(), queued_transaction():
                lock_all(Player.objects.filter(pk__in={game.player_id for game in recent}))
                Review.objects.bulk_update(filed, ["habit_costs"])
    return recent


def _unfiled(games: list[Game]) -> list[Game]:
    return [game for game in games if game.review.habit_costs is None]
