"""What the admin opens on: today, yesterday, the queue, and the latest decisions."""

from datetime import date
from typing import NamedTuple, TypedDict

from django.core.paginator import Page, Paginator
from django.http import HttpRequest

from games.lib import time
from games.models import Clearance, DailyBoard, Removal
from games.models.moderation import REASON_LENGTH
from games.presenters.evidence import Case, case
from games.queries import attempts, evidence, queue
from games.rules import daily

CASES_PER_PAGE = 5  # players
_IN_FULL = 2  # of each player's flags, with their rerolls
_LISTED = 10  # of each player's flags in all
DECISIONS_SHOWN = 5


class Day(NamedTuple):
    name: str
    date: date
    board: DailyBoard | None  # None until somebody has played
    summary: attempts.DaySummary


class Suspect(NamedTuple):
    """One player's part of the queue."""

    in_full: list[Case]
    folded: list[Case]
    others: int  # flags besides those in full, some of which may not be listed


class HomeContext(TypedDict):
    days: list[Day]
    page: Page[list[queue.FlagRow]] | None  # None for someone who may see no flag
    suspects: list[Suspect]
    cases: list[Case]  # all that they list
    to_this_page: str  # a query that brings a decision back here, unless this is the first page
    unweighed: int
    decisions: list[tuple[Removal | Clearance, bool]]  # each with whether it is a removal
    reason_length: int


def home_context(request: HttpRequest) -> HomeContext:
    def may_view(model: str) -> bool:
        return request.user.has_perm(f"games.view_{model}")

    page = None
    if may_view("game") or may_view("player"):
        rows = queue.strongest_first(games=may_view("game"), players=may_view("player"))
        page = Paginator(queue.by_player(rows), CASES_PER_PAGE).get_page(request.GET.get("page"))
    decisions: list[Removal | Clearance] = [
        *(queue.latest_removals(DECISIONS_SHOWN) if may_view("removal") else ()),
        *(queue.latest_clearances(DECISIONS_SHOWN) if may_view("clearance") else ()),
    ]
    decisions.sort(key=lambda decision: decision.made_at, reverse=True)
    suspects = [found for group in page or () if (found := _suspect(group)).in_full]
    return {
        "days": _days() if may_view("dailyboard") else [],
        "page": page,
        "suspects": suspects,
        "cases": [each for suspect in suspects for each in (*suspect.in_full, *suspect.folded)],
        "to_this_page": f"page={page.number}" if page and page.number > 1 else "",
        "unweighed": evidence.unweighed_count(),
        "decisions": [(each, isinstance(each, Removal)) for each in decisions[:DECISIONS_SHOWN]],
        "reason_length": REASON_LENGTH,
    }


def _suspect(rows: list[queue.FlagRow]) -> Suspect:
    in_full, folded = queue.flags(rows[:_IN_FULL]), queue.bare_flags(rows[_IN_FULL:_LISTED])
    return Suspect(list(map(case, in_full)), list(map(case, folded)), len(rows[_IN_FULL:]))


def _days() -> list[Day]:
    today = time.today()
    names = {today: "Today", today - daily.DAY: "Yesterday"}
    boards, summaries = attempts.boards_of(list(names)), attempts.summaries(list(names))
    return [Day(name, day, boards.get(day), summaries[day]) for day, name in names.items()]
