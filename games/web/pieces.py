"""The parts of a board, as small values, and the hidden fields that its form carries."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from html import escape
from typing import NamedTuple

from django.http import HttpRequest
from django.middleware.csrf import get_token
from django.utils.safestring import SafeString
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from games.rules import Category, Mode, State, bank_pattern
from games.rules.cards import YACHT, Family
from games.rules.dice import DICE
from games.rules.errors import Unconfirmed
from games.rules.translation import translated
from games.web.errors import is_htmx


class Die(NamedTuple):
    place: int
    face: int  # 0 before the turn's first roll
    held: bool
    rolled: bool  # by the latest roll
    enabled: bool


class Cell(NamedTuple):
    kind: str  # locked, preview, miss or empty
    text: str
    spoken: str


class Row(NamedTuple):
    category: Category
    cells: tuple[Cell, ...]  # one for each seat
    enabled: bool
    question: str  # asked before committing here, where the mode confirms
    pending: bool
    latest: bool
    made: bool = False  # by the latest roll


class Pattern(NamedTuple):
    category: Category
    points: int | None  # set on the one that Bank would take


class Counters(NamedTuple):
    round: int
    rounds: int | None
    rolls: int
    step: int
    to_play: str  # empty in a solo game
    coached: bool
    has_ended: bool


class Buttons(NamedTuple):
    mode: Mode
    paused: bool
    has_rolled: bool
    rolls_left: int
    bankable: Pattern | None
    can_hint: bool
    restart: str = "New game"  # the button's label, or empty if it would change nothing


_EMPTY = Cell("empty", "", "")
_MARKED = (Family.FULL_HOUSE, Family.RUN)


def just_made(state: State) -> Category | None:
    """What the latest roll completed: a Yacht, or a straight or full house that is still open."""
    if not state.rolls:
        return None
    earlier = state.rolls[-2].dice if len(state.rolls) > 1 else ()
    filled = {} if state.mode.banks else state.filled(state.seat)
    wanted = [
        each
        for each in state.mode.card.categories
        if each is YACHT or (each.family in _MARKED and each not in filled)
    ]
    made = [each for each in wanted if each.score(state.dice)]
    best = made[-1] if made else None  # a card lists the better pattern later
    return None if best and earlier and best.score(earlier) else best


def counters(state: State, names: Sequence[str], has_ended: bool) -> Counters:
    to_play = names[state.seat] if names else ""
    rolls, rounds = len(state.rolls), state.mode.rounds
    return Counters(state.round, rounds, rolls, state.step, to_play, state.coached, has_ended)


def buttons(state: State, playable: bool) -> Buttons:
    mode, has_rolled = state.mode, bool(state.rolls)
    taken = [each for each in patterns(state, playable) if each.points] if mode.banks else []
    can_hint = playable and has_rolled and mode.allows_hints
    bankable = taken[0] if taken else None
    return Buttons(mode, state.paused, has_rolled, state.rolls_left, bankable, can_hint)


def dice(state: State, playable: bool) -> list[Die]:
    if not state.rolls:
        return [Die(place, 0, False, False, False) for place in DICE]
    roll, enabled = state.rolls[-1], playable and state.can_hold
    return [
        Die(place, face, place in state.held, place not in roll.held, enabled)
        for place, face in enumerate(roll.dice)
    ]


def rows(
    state: State,
    names: Sequence[str],
    playable: bool,
    pending: str = "",
    made: Category | None = None,
) -> list[Row]:
    mode, seat, faces = state.mode, state.seat, state.dice
    filled = [state.filled(each) for each in range(mode.seats)]
    # Translators: read aloud before the points in a filled category.
    speakers = [_("%(name)s scored") % {"name": name} for name in names] or [_("scored")]
    language = get_language()
    latest = state.turns[-1].category if state.turns and not faces else None
    result = []
    for category in mode.categories:
        cells = [
            Cell("locked", str(card[category]), spoken) if category in card else _EMPTY
            for spoken, card in zip(speakers, filled, strict=False)
        ]
        enabled, question = playable and bool(faces) and category not in filled[seat], ""
        if enabled:
            cells[seat], question = _offer(mode, category, category.score(faces), language)
        marks = (category.key == pending, category is latest, category is made)
        result.append(Row(category, tuple(cells), enabled, question, *marks))
    return result


@lru_cache(maxsize=4096)  # every move makes a dozen
def _offer(mode: Mode, category: Category, points: int, language: str | None) -> tuple[Cell, str]:
    """Returns an open category's cell, and any question that comes before a commit there."""
    # Translators: read aloud before the points that the dice would score in an open category.
    cell = Cell("preview", str(points), _("would score"))
    if not points:
        cell = Cell("miss", mode.miss_preview, _("would score nothing"))
    question = Unconfirmed(points=points, category=translated(category.name))
    return cell, str(question) if mode.needs_confirmation(points) else ""


def patterns(state: State, playable: bool) -> list[Pattern]:
    taken = bank_pattern(state.dice) if playable and state.dice else None
    return [
        Pattern(each, each.score(state.dice) if each is taken else None)
        for each in state.mode.categories
    ]


def _escaped(values: Mapping[str, object]) -> list[tuple[str, str]]:
    """Escapes each value, and leaves out any that is None. The names are the code's own."""
    return [(name, escape(str(value))) for name, value in values.items() if value is not None]


def data_attributes(values: Mapping[str, object]) -> SafeString:
    given = _escaped(values)
    return SafeString(" ".join([f'data-{name}="{value}"' for name, value in given]))


def hidden_fields(values: Mapping[str, object]) -> SafeString:
    given = _escaped(values)
    tags = [f'<input type="hidden" name="{name}" value="{value}">' for name, value in given]
    return SafeString("".join(tags))


def move_fields(
    request: HttpRequest, step: int, token: str = "", *, plain: bool = False
) -> SafeString:
    """The hidden fields that every move carries: its step, and a CSRF token if it needs one."""
    # The CSRF token that was just accepted is still good, and a new one would resend its cookie.
    # The page's script sends the cookie's own in a header, and needs none; a `plain` form does.
    needs_none = token or (not plain and is_htmx(request) and "X-CSRFToken" in request.headers)
    csrf = "" if needs_none else request.POST.get("csrfmiddlewaretoken") or get_token(request)
    return hidden_fields({"csrfmiddlewaretoken": csrf, "step": step})
