"""Starting a set of ten positions, answering them, and the summary."""

from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import pgettext
from django.views.decorators.http import require_safe

from games.forms.practice import parse_card, parse_habit, unconfirmed
from games.models import Exercise, PracticeSet
from games.presenters import practice_sets as shown
from games.queries import practice_sets as sets
from games.queries.practice import first_puzzle, resting, solved_count
from games.review.forms import parse_try
from games.review.puzzles import Link, answer_page, puzzle_page
from games.rules import CLASSIC, TRADITIONAL, Refusal
from games.rules.translation import translatable
from games.services import practice
from games.solver.drills import Scene
from games.solver.habits import HABITS
from games.web import visitors
from games.web.access import get_or_post, with_cookies
from games.web.errors import NotFound
from games.web.forms import is_set, ticked
from games.web.pieces import move_fields

NO_SUCH_SET = translatable(
    f"There is no such set among yours. Your latest {practice.SETS_KEPT} are kept."
)


@get_or_post
@visitors.csrf_unless_cookieless
def start(request: HttpRequest) -> HttpResponse:
    if visitors.token_of(request) or (request.method == "POST" and visitors.is_cookieless(request)):
        return _choose(request, needs_cookies=True)
    return with_cookies(_choose)(request)


def _choose(request: HttpRequest, *, needs_cookies: bool = False) -> HttpResponse:
    who, is_post = visitors.identify(request), request.method == "POST"
    data, card, habit = request.POST if is_post else request.GET, CLASSIC, ""
    refusal, status = "", 403 if is_post else 200
    try:
        card = parse_card(data)
        habit = parse_habit(data)
        if is_post and not needs_cookies:
            client = visitors.client_address(request)
            started = practice.start_set(who, card, habit, client=client)
            if len(sets.unfinished_sets(who)) > 1:
                messages.info(request, _("Your unfinished set is kept, under Practice."))
            return redirect(started)
    except Refusal as error:
        refusal, status = str(error), 422 if is_post else 400
    context = shown.StartPage(
        cards=[CLASSIC, TRADITIONAL],
        card=card,
        habits=list(HABITS.values()),
        habit=HABITS.get(habit),
        unfinished=[(each, shown.title_of(each)) for each in sets.unfinished_sets(who)],
        solved=solved_count(who),
        has_unsolved=first_puzzle(who) is not None,
        has_resting=resting(who).exists(),
        sets_kept=practice.SETS_KEPT,
        needs_cookies=needs_cookies,
        refusal=refusal,
    )
    return render(request, "practice/start.html", context, status=status)


def _own_set(request: HttpRequest, uuid: UUID) -> PracticeSet:
    found = sets.own_set(visitors.identify(request), uuid)
    if found is None:
        raise NotFound(NO_SUCH_SET)
    return found


@require_safe
def page(request: HttpRequest, uuid: UUID) -> HttpResponse:
    """Leads to the next position, or shows the summary when none is left."""
    found = _own_set(request, uuid)
    exercises = found.exercises.all()
    if waiting := next((each for each in exercises if each.is_waiting), None):
        return redirect(waiting)
    returning = sets.misses_to_return(found)
    return render(request, "practice/summary.html", shown.summary_page(found, returning))


@get_or_post
def exercise(request: HttpRequest, uuid: UUID, number: int) -> HttpResponse:
    """Shows a position of a set and takes its answer. Once answered, it shows the answer."""
    found, sentence, pending = _own_set(request, uuid), "", ""
    exercises = list(found.exercises.all())
    if not 1 <= number <= len(exercises):
        raise NotFound(_("This set has %(size)d positions.") % {"size": len(exercises)})
    current = exercises[number - 1]
    if request.method == "POST":
        if is_set(request.POST, "skip"):
            practice.skip(current)
            return redirect(found)
        try:
            if not (pending := unconfirmed(request.POST, Scene.from_code(current.scene).state)):
                if not practice.answer(current, parse_try(request.POST)):
                    messages.info(
                        request, _("You had answered this already. Your first answer stands.")
                    )
                return redirect(current)
        except Refusal as refusal:
            sentence = str(refusal)
    if current.is_answered:
        return _answer(request, current, exercises)
    state = Scene.from_code(current.scene).state
    framing = shown.framing(
        current,
        len(exercises),
        Link(pgettext("go out of a practice set", "Leave"), reverse("practice_sets")),
    )
    fields = move_fields(request, state.step)
    context = puzzle_page(state, framing, fields, sentence, ticked(request.POST), pending)
    status = 422 if sentence else 200
    return render(request, "review/puzzle.html", context, status=status)


def _answer(request: HttpRequest, current: Exercise, exercises: list[Exercise]) -> HttpResponse:
    scene = Scene.from_code(current.scene)
    fate = shown.fate(current, will_return=sets.will_return(visitors.identify(request), scene))
    waiting = [each.number for each in exercises if each.is_waiting]
    way_on = _("See the summary")
    if waiting:
        way_on = _("Next: %(number)d of %(size)d") % {"number": waiting[0], "size": len(exercises)}
    links = [Link(way_on, current.practice_set.get_absolute_url())]
    context = answer_page(scene.state, shown.option_given(current), fate, links)
    return render(request, "review/answer.html", context)
