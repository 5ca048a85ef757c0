"""Improve, and practice: a player's own mistakes one at a time, and sets of ten."""

from urllib.parse import urlencode
from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import pgettext
from django.views.decorators.http import require_safe

from games.coach import practice_pages, queries, services
from games.coach.forms import parse_card, parse_habit, parse_tries, unconfirmed
from games.coach.habits import findings
from games.coach.pages import improve_page
from games.coach.practice_pages import fate_of_mistake, option_given, summary_page, title_of
from games.coach.queries import first_puzzle, resting, solved_count, will_return
from games.coach.services import file_recent, try_mistake
from games.core.addresses import Addresses
from games.lib import time
from games.lib.formatting import dated
from games.models import Exercise, PracticeSet
from games.review.forms import parse_try
from games.review.puzzles import Framing, Link, answer_page, puzzle_page
from games.review.queries import option_for
from games.rules import CLASSIC, TRADITIONAL, Refusal, State
from games.rules.translation import translatable
from games.solver import Option
from games.solver.drills import Scene
from games.solver.habits import HABITS
from games.web import visitors
from games.web.access import get_or_post, own_games, with_cookies
from games.web.errors import NotFound, problem, refusal_as_404
from games.web.forms import is_set, keyword, ticked
from games.web.pieces import hidden_fields, move_fields
from games.web.visitors import csrf_unless_cookieless, identify, token_of


@require_safe
def improve(request: HttpRequest) -> HttpResponse:
    games = own_games(request)
    return render(
        request, "coach/improve/page.html", improve_page(findings(games, file_recent(games)))
    )


@require_safe
def next_puzzle(request: HttpRequest) -> HttpResponse:
    if found := first_puzzle(identify(request)):
        path = reverse("puzzle", args=[found.mistake.pk])
        return redirect(Addresses(token=token_of(request)).link(path))
    return start_set(request)


def _own_puzzle(request: HttpRequest, number: int) -> queries.Puzzle:
    mistake = queries.own_mistake(identify(request), number)
    if mistake is None:
        raise NotFound(_("We can’t find that puzzle among yours."))
    with refusal_as_404():
        return queries.puzzle_for(mistake)


@get_or_post
@csrf_unless_cookieless
def puzzle(request: HttpRequest, number: int) -> HttpResponse:
    found, sentence, pending = _own_puzzle(request, number), "", ""
    mistake, addresses = found.mistake, Addresses(token=token_of(request))
    if redrawn := _redrawn(request):
        return redrawn
    if request.method == "POST":
        try:
            if not (pending := unconfirmed(request.POST, found.state)):
                return _try(request, found)
        except Refusal as refusal:
            sentence = str(refusal)
    framing = Framing(
        # Translators: a position that the player has tried before.
        _("Repeat") if mistake.tries else _("Practice"),
        _("Your game on %(day)s") % {"day": dated(time.local_day(mistake.game.started_at), "j M")},
        Link(_("Start a set of ten"), addresses.link(reverse("practice_sets"))),
    )
    fields = move_fields(request, found.state.step, addresses.token)
    fields += hidden_fields({"tries": mistake.tries})
    return _show_position(request, found.state, framing, fields, sentence, pending)


def _show_position(
    request: HttpRequest, state: State, framing: Framing, fields: str, refusal: str, pending: str
) -> HttpResponse:
    """Shows a position to try, with the ticks and the question from its form or its address."""
    sent = request.POST or request.GET
    pending = pending or keyword(sent, "pending")
    context = puzzle_page(state, framing, fields, refusal, ticked(sent), pending)
    context["redraw"] = {"form": "play", "url": request.path}
    return render(request, "review/puzzle.html", context, status=422 if refusal else 200)


def _redrawn(request: HttpRequest) -> HttpResponse | None:
    """Leads back to the position as it was, if its form was sent only to change a preference."""
    if not request.POST.keys() & {"language", "theme"}:
        return None
    kept = {"hold": ticked(request.POST), "pending": keyword(request.POST, "category")[:30] or ()}
    return redirect(f"{request.path}?{urlencode(kept, doseq=True)}")


def _try(request: HttpRequest, found: queries.Puzzle) -> HttpResponse:
    tries = parse_tries(request.POST)
    tried = try_mistake(found, parse_try(request.POST), tries)
    if tries is None:  # a program, which expects the answer in the reply
        return _show_puzzle_answer(request, found, tried)
    name, move = ("category", tried.category.key) if tried.category else ("hold", tried.hold)
    path = reverse("puzzle_answer", args=[found.mistake.pk])
    return redirect(
        Addresses(token=token_of(request)).link(path, step=found.state.step, **{name: move})
    )


@require_safe
def puzzle_answer(request: HttpRequest, number: int) -> HttpResponse:
    found = _own_puzzle(request, number)
    try:
        tried = option_for(found.state, parse_try(request.GET))
    except Refusal as refusal:
        return problem(request, 400, str(refusal))
    return _show_puzzle_answer(request, found, tried)


def _show_puzzle_answer(request: HttpRequest, found: queries.Puzzle, tried: Option) -> HttpResponse:
    who, mistake = identify(request), found.mistake
    addresses = Addresses(mistake.game.get_absolute_url(), token_of(request))
    fate = fate_of_mistake(
        missed=bool(found.decision.position.cost(tried)),
        is_solved=queries.is_solved(mistake),
        will_return=not addresses.token and will_return(who, Scene.of(found.state)),
    )
    following = first_puzzle(who)
    if following and following.mistake != mistake:
        way_on = Link(_("Next puzzle"), addresses.link(reverse("practice")))
    else:
        way_on = Link(
            _("Done"), addresses.link(reverse("practice_sets" if following else "practice"))
        )
    links = [way_on, Link(_("Review that game"), addresses.review)]
    context = answer_page(found.state, tried, fate, links, found.decision)
    return render(request, "review/answer.html", context)


NO_SUCH_SET = translatable(f"We can’t find that set. We only keep your last {services.SETS_KEPT}.")


@get_or_post
@csrf_unless_cookieless
def start_set(request: HttpRequest) -> HttpResponse:
    if token_of(request) or (request.method == "POST" and visitors.is_cookieless(request)):
        return _choose(request, needs_cookies=True)
    return with_cookies(_choose)(request)


def _choose(request: HttpRequest, *, needs_cookies: bool = False) -> HttpResponse:
    who, is_post = identify(request), request.method == "POST"
    data, card, habit = request.POST if is_post else request.GET, CLASSIC, ""
    refusal, status = "", 403 if is_post else 200
    try:
        card = parse_card(data)
        habit = parse_habit(data)
        if is_post and not needs_cookies:
            client = visitors.client_address(request)
            started = services.start_set(who, card, habit, client=client)
            if len(queries.unfinished_sets(who)) > 1:
                messages.info(request, _("Your unfinished set is saved under Practice."))
            return redirect(started)
    except Refusal as error:
        refusal, status = str(error), 422 if is_post else 400
    context = {
        "cards": [CLASSIC, TRADITIONAL],
        "card": card,
        "habits": list(HABITS.values()),
        "habit": HABITS.get(habit),
        "unfinished": [
            (number, each, title_of(each)) for number, each in queries.unfinished_sets(who).items()
        ],
        "solved": solved_count(who),
        "has_unsolved": first_puzzle(who) is not None,
        "has_resting": resting(who).exists(),
        "sets_kept": services.SETS_KEPT,
        "needs_cookies": needs_cookies,
        "refusal": refusal,
    }
    return render(request, "coach/practice/start.html", context, status=status)


def _own_set(request: HttpRequest, uuid: UUID) -> PracticeSet:
    found = queries.own_set(identify(request), uuid)
    if found is None:
        raise NotFound(NO_SUCH_SET)
    return found


@require_safe
def practice_set(request: HttpRequest, uuid: UUID) -> HttpResponse:
    """Leads to the next position, or shows the summary when none is left."""
    found = _own_set(request, uuid)
    exercises = found.exercises.all()
    if waiting := next((each for each in exercises if each.is_waiting), None):
        return redirect(waiting)
    returning = queries.misses_to_return(found)
    return render(request, "coach/practice/summary.html", summary_page(found, returning))


@get_or_post
def exercise(request: HttpRequest, uuid: UUID, number: int) -> HttpResponse:
    """Shows a position of a set and takes its answer. Once answered, it shows the answer."""
    found, sentence, pending = _own_set(request, uuid), "", ""
    exercises = list(found.exercises.all())
    if not 1 <= number <= len(exercises):
        raise NotFound(_("This set has %(size)d puzzles.") % {"size": len(exercises)})
    current = exercises[number - 1]
    if redrawn := _redrawn(request):
        return redrawn
    if request.method == "POST":
        if is_set(request.POST, "skip"):
            services.skip(current)
            return redirect(found)
        try:
            if not (pending := unconfirmed(request.POST, Scene.from_code(current.scene).state)):
                if not services.answer(current, parse_try(request.POST)):
                    messages.info(
                        request, _("You’ve already answered this one. Your first answer counts.")
                    )
                return redirect(current)
        except Refusal as refusal:
            sentence = str(refusal)
    if current.is_answered:
        return _show_exercise_answer(request, current, exercises)
    state = Scene.from_code(current.scene).state
    framing = practice_pages.framing(
        current,
        len(exercises),
        Link(pgettext("go out of a practice set", "Leave"), reverse("practice_sets")),
    )
    fields = move_fields(request, state.step)
    return _show_position(request, state, framing, fields, sentence, pending)


def _show_exercise_answer(
    request: HttpRequest, current: Exercise, exercises: list[Exercise]
) -> HttpResponse:
    scene = Scene.from_code(current.scene)
    fate = practice_pages.fate(current, will_return=will_return(identify(request), scene))
    waiting = [each.number for each in exercises if each.is_waiting]
    way_on = _("See the summary")
    if waiting:
        way_on = _("Next: %(number)d of %(size)d") % {"number": waiting[0], "size": len(exercises)}
    links = [Link(way_on, current.practice_set.get_absolute_url())]
    context = answer_page(scene.state, option_given(current), fate, links)
    return render(request, "review/answer.html", context)
