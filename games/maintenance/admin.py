"""The admin's pages for reading, auditing and removing games."""

from typing import Any, cast

from django.contrib import admin, messages
from django.db.models import QuerySet, Value
from django.http import HttpRequest, HttpResponse
from django.urls import URLPattern
from django.utils.decorators import method_decorator

from games.core import disclosure
from games.core.audit import check_log
from games.core.games import own_attempt_at
from games.lib import time
from games.maintenance.audit import run_audit
from games.models import DailyBoard, Game, GameQuerySet, Identity, Removal, User
from games.models.game import has_status
from games.moderation import decisions, queue, removals
from games.moderation.pages import reroll
from games.moderation.rights import why_not_by
from games.rules import Status, fingerprint
from games.web import story
from games.web.admin import ReadOnlyAdmin
from games.web.downloads import long_request

AUDIT_LIMIT = 1_000  # games in one request
FAULTS_SHOWN = 20


class StatusFilter(admin.SimpleListFilter):
    title = parameter_name = "status"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [(status.value, status.capitalize()) for status in Status]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Game]) -> QuerySet[Game]:
        status = self.value()
        return queryset.filter(has_status(status, time.now())) if status else queryset


class _Games(GameQuerySet):
    def dates(self, field_name: str, kind: str, order: str = "ASC") -> Any:
        """Finds the dates above the list. On SQLite, Django's own calls Python for each game."""
        days = self.exclude(date=None).order_by().values_list("date", flat=True).distinct()
        first = {"year": {"month": 1, "day": 1}, "month": {"day": 1}}.get(kind, {})
        return sorted({day.replace(**first) for day in days if day})


@admin.register(Game)
class GameAdmin(ReadOnlyAdmin[Game]):
    list_display = ["__str__", "player", "date", "status", "score", "is_replay", "started_at"]
    list_select_related = ["player__user"]
    list_filter = ["mode", StatusFilter, "is_replay", "coached", "started_at"]
    allowed_lookups = (
        *("mode__exact", "status", "is_replay__exact", "coached__exact"),
        *("started_at__gte", "started_at__lt", "player"),
        *("date__year", "date__month", "date__day"),
    )
    search_fields = ["player__user__folded_username__has_name", "^uuid"]
    search_help_text = "By username, or the start of a game's id."
    date_hierarchy = "date"
    ordering = ["-pk"]
    actions = ["audit"]
    fields = ["uuid"]
    change_form_template = "maintenance/game.html"

    def get_urls(self) -> list[URLPattern]:
        return [self.object_route("remove", self.remove_view), *super().get_urls()]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Game]:
        # The time from before the read, as in `Snapshot`.
        games: QuerySet[Game] = _Games(Game, super().get_queryset(request).query)
        return games.annotate(read_at=Value(time.now()))

    def status(self, game: Game) -> str:
        return game.status(time.now()).value

    def page_context(self, request: HttpRequest, game: Game) -> dict[str, Any]:
        now = game.read_at  # type: ignore[attr-defined]
        moves, status = list(game.moves.order_by("sequence")), game.status(now)
        state, _, fault = check_log(game, moves)
        cards = [state.filled(seat) for seat in range(state.mode.seats)]
        seed_hidden, dice_hidden = disclosure.why_seed_hidden(game, now), None
        if game.challenge:  # an admin may be a rival in it, like anyone else
            own = own_attempt_at(Identity(request.user.pk), game)
            seed_hidden = seed_hidden or disclosure.why_challenge_seed_hidden(
                game.challenge, own, now
            )
            dice_hidden = disclosure.why_dice_hidden(game, own, now)
        return {
            "fault": fault,
            "moves": moves,
            "status": status.value,
            "fingerprint": fingerprint(game.seed),
            "seed": None if seed_hidden else disclosure.shown_seed(game, now),
            "seed_hidden": seed_hidden,
            "dice_hidden": dice_hidden,
            "scorecard": [
                (each.name, [card.get(each) for card in cards]) for each in state.mode.categories
            ],
            "totals": state.totals,
            "lines": story.lines(state, game.names),
            "day": DailyBoard.objects.filter(date=game.date).first() if game.date else None,
            "decisions": decisions.log(request.user, game=game),
            "can_remove": _why_not_removed(request, game) is None,
            "rerolls": [reroll(game, bet) for bet in queue.rerolls_if_weighed(game, state)],
        }

    def remove_view(self, request: HttpRequest, pk: int) -> HttpResponse:
        game = self.permitted_object(request, pk, "games.add_removal")
        return self.with_reason(
            request,
            game,
            removals.remove_result,
            title=f"Take {game.player}'s {game.score} off the leaderboards",
            explanation="The game itself stays as it is. The player will see your reason.",
            refusal=_why_not_removed(request, game),
            done=lambda: decisions.made(request, Removal, game),
        )

    def has_audit_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm("games.audit_game")

    @admin.action(description="Audit selected games", permissions=["audit"])
    @method_decorator(long_request)
    def audit(self, request: HttpRequest, queryset: QuerySet[Game]) -> None:
        if queryset.count() > AUDIT_LIMIT:
            sentence = f"Select at most {AUDIT_LIMIT:,} games here. `yacht audit` takes them all."
            self.message_user(request, sentence, messages.ERROR)
            return
        report = run_audit(cast(GameQuerySet, queryset))
        for fault in report.faults[:FAULTS_SHOWN]:
            self.message_user(request, str(fault), messages.ERROR)
        level = messages.WARNING if report.faults else messages.SUCCESS
        self.message_user(request, report.summary, level)


def _why_not_removed(request: HttpRequest, game: Game) -> str | None:
    reviewer = cast(User, request.user)
    return removals.why_unremovable(game) or why_not_by(reviewer, game.player)
