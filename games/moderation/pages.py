"""What the admin opens on: two days, the queue in plain words, and the latest decisions."""

from datetime import date
from math import floor, log10
from typing import Any, NamedTuple

from django.core.paginator import Paginator
from django.http import HttpRequest

from games.lib import time
from games.lib.formatting import listed
from games.models import Clearance, DailyBoard, Game, Player, Removal
from games.models.moderation import REASON_LENGTH
from games.moderation import attempts, evidence, queue
from games.moderation.evidence import Reason, Weight
from games.moderation.queue import Flag
from games.rules import Category, Dice, Hold, bank_pattern, daily
from games.solver import Option, Position
from games.solver.foresight import Bet

_PATTERNS = {
    "yacht": "a Yacht",
    "large_straight": "a large straight",
    "small_straight": "a small straight",
    "full_house": "a full house",
    "four_of_a_kind": "four of a kind",
    "three_of_a_kind": "three of a kind",
}
_SCALES = ((1e9, "billion"), (1e6, "million"))
_BEYOND_WORDS = 1e12


class Reroll(NamedTuple):
    game: Game
    turn: int
    sentence: str
    odds: str
    before: Dice
    held: Hold
    after: Dice


class Case(NamedTuple):
    player: Player
    game: Game | None
    weight: Weight
    rarity: str
    rerolls: list[Reroll]


def case(flag: Flag) -> Case:
    player, game, weight, rerolls = flag
    odds = rarity(weight.evidence, bool(game)) if Reason.REROLLS in weight.reasons else ""
    return Case(player, game, weight, odds, [reroll(*each) for each in rerolls])


def evidence_in_words(weight: float) -> str:
    """Writes evidence as a number or in words, such as "3 million".

    It rounds down, so that it never shows a threshold that was not reached.
    """
    if weight >= _BEYOND_WORDS:
        return "over a trillion"
    for scale, name in _SCALES:
        if weight >= scale:
            return f"{floor(weight / scale)} {name}"
    if weight >= 10:
        return f"{floor(weight):,}"
    hundredths = floor(weight * 100 + 1e-9)  # so that 0.999... from a sum of logs is 1
    return f"{hundredths / 100:.2f}" if hundredths else "under 0.01"


def rarity(weight: float, of_game: bool) -> str:
    capped = min(weight, _BEYOND_WORDS)
    step = 10 ** max(0, floor(log10(capped)) - 1)
    times = "a trillion" if capped == _BEYOND_WORDS else evidence_in_words(capped // step * step)
    if of_game:
        return f"An honest player gets there in at most 1 game in {times}."
    return f"At most 1 honest player in {times} gets there."


def reroll(game: Game, bet: Bet) -> Reroll:
    decision = bet.decision
    position, chosen = decision.position, decision.chosen
    sentence = f"{_choice(position, chosen)}, and rolled {_outcome(chosen.hold, bet.dice_after)}."
    odds = f"A roll that good comes {_how_often(bet.chance)}."
    if decision.cost:
        odds += f" The odds said to {_advice(position)}."
    return Reroll(game, decision.round, sentence, odds, position.dice, chosen.hold, bet.dice_after)


def _choice(position: Position, chosen: Option) -> str:
    kept, pattern = position.kept(chosen), bank_pattern(position.dice)
    if pattern.key in _PATTERNS and not _makes(pattern, kept):
        return f"Broke up {_PATTERNS[pattern.key]}"
    return f"Held {listed(kept)}" if kept else "Held nothing"


def _outcome(held: Hold, dice: Dice) -> str:
    rolled = (face for die, face in enumerate(dice) if die not in held)
    pattern = bank_pattern(dice)
    is_new = pattern.key in _PATTERNS and not _makes(pattern, tuple(dice[die] for die in held))
    return _PATTERNS[pattern.key] if is_new else listed(rolled)


def _makes(pattern: Category, kept: Dice) -> bool:
    """Whether these dice make the pattern. The card's rules take it that there are five."""
    needed = sum(map(bool, pattern.pattern))
    return len(kept) >= needed and bool(pattern.score(kept))


def _advice(position: Position) -> str:
    best = position.best
    if best.category:
        return f"score {best.category.score(position.dice)} in {best.category.name}"
    return f"hold {listed(position.kept(best))}" if best.hold else "reroll all five"


def _how_often(chance: float) -> str:
    return f"1 time in {round(1 / chance):,}" if chance < 0.2 else f"{chance:.0%} of the time"


CASES_PER_PAGE = 5  # players
_IN_FULL = 2  # of each player's flags, with their rerolls
_LISTED = 10  # of each player's flags in all
DECISIONS_SHOWN = 5


class Day(NamedTuple):
    name: str
    date: date
    stored: DailyBoard | None  # None until somebody has played
    summary: attempts.DaySummary


class Suspect(NamedTuple):
    """One player's part of the queue."""

    in_full: list[Case]
    folded: list[Case]
    others: int  # flags besides those in full, some of which may not be listed


def home_context(request: HttpRequest) -> dict[str, Any]:
    def may_view(model: str) -> bool:
        return request.user.has_perm(f"games.view_{model}")

    page = None
    if may_view("game") or may_view("player"):
        rows = queue.strongest_first(games=may_view("game"), players=may_view("player"))
        page = Paginator(queue.by_player(rows), CASES_PER_PAGE).get_page(request.GET.get("page"))
    decisions = [
        *(queue.latest(Removal, DECISIONS_SHOWN) if may_view("removal") else ()),
        *(queue.latest(Clearance, DECISIONS_SHOWN) if may_view("clearance") else ()),
    ]
    decisions.sort(key=lambda decision: decision.made_at, reverse=True)
    suspects = [found for group in page or () if (found := _suspect(group)).in_full]
    return {
        "days": _days() if may_view("dailyboard") else [],
        "page": page,  # None for someone who may see no flag
        "suspects": suspects,
        "cases": [each for suspect in suspects for each in (*suspect.in_full, *suspect.folded)],
        "to_this_page": f"page={page.number}" if page and page.number > 1 else "",
        "unweighed": evidence.unweighed_count(),
        "decisions": [(each, isinstance(each, Removal)) for each in decisions[:DECISIONS_SHOWN]],
        "reason_length": REASON_LENGTH,
    }


def _suspect(rows: list[queue.FlagRow]) -> Suspect:
    cases = [case(flag) for flag in queue.flags(rows[:_LISTED], _IN_FULL)]
    return Suspect(cases[:_IN_FULL], cases[_IN_FULL:], len(rows[_IN_FULL:]))


def _days() -> list[Day]:
    today = time.today()
    names = {today: "Today", today - daily.DAY: "Yesterday"}
    stored, summaries = attempts.stored_days(list(names)), attempts.summaries(list(names))
    return [Day(name, day, stored.get(day), summaries[day]) for day, name in names.items()]
