"""A player's own mistakes, one at a time."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from games.core.addresses import Addresses
from games.forms.practice import parse_tries, unconfirmed
from games.lib import time
from games.lib.formatting import dated
from games.presenters.practice import fate_of_mistake
from games.queries import practice
from games.queries.practice_sets import will_return
from games.review.forms import parse_try
from games.review.puzzles import Framing, Link, answer_page, puzzle_page
from games.review.queries import option_for
from games.rules import Refusal
from games.services.practice import try_mistake
from games.solver import Option
from games.solver.drills import Scene
from games.views import practice_sets
from games.web.access import get_or_post
from games.web.errors import NotFound, problem
from games.web.forms import ticked
from games.web.pieces import hidden_fields, move_fields
from games.web.visitors import csrf_unless_cookieless, identify, token_of


@require_safe
def next_puzzle(request: HttpRequest) -> HttpResponse:
    if found := practice.first_puzzle(identify(request)):
        path = reverse("puzzle", args=[found.mistake.pk])
        return redirect(Addresses(token=token_of(request)).link(path))
    return practice_sets.start(request)


def _own_puzzle(request: HttpRequest, number: int) -> practice.Puzzle:
    mistake = practice.own_mistake(identify(request), number)
    if mistake is None:
        raise NotFound(_("There is no such position among yours."))
    try:
        return practice.puzzle_for(mistake)
    except Refusal as refusal:
        raise NotFound(str(refusal)) from None


@get_or_post
@csrf_unless_cookieless
def puzzle(request: HttpRequest, number: int) -> HttpResponse:
    found, sentence, pending = _own_puzzle(request, number), "", ""
    mistake, addresses = found.mistake, Addresses(token=token_of(request))
    if request.method == "POST":
        try:
            if not (pending := unconfirmed(request.POST, found.state)):
                return _try(request, found)
        except Refusal as refusal:
            sentence = str(refusal)
    framing = Framing(
        # Translators: a position that the player has tried before.
        _("Repeat") if mistake.tries else _("Practice"),
        _("Your game of %(day)s") % {"day": dated(time.local_day(mistake.game.started_at), "j M")},
        Link(_("Start a set of ten"), addresses.link(reverse("practice_sets"))),
    )
    fields = move_fields(request, found.state.step, addresses.token)
    fields += hidden_fields({"tries": mistake.tries})
    context = puzzle_page(found.state, framing, fields, sentence, ticked(request.POST), pending)
    return render(request, "review/puzzle.html", context, status=422 if sentence else 200)


def _try(request: HttpRequest, found: practice.Puzzle) -> HttpResponse:
    tries = parse_tries(request.POST)
    tried = try_mistake(found, parse_try(request.POST), tries)
    if tries is None:  # a program, which expects the answer in the reply
        return _answer(request, found, tried)
    name, move = ("category", tried.category.key) if tried.category else ("hold", tried.hold)
    path = reverse("puzzle_answer", args=[found.mistake.pk])
    return redirect(
        Addresses(token=token_of(request)).link(path, step=found.state.step, **{name: move})
    )


@require_safe
def answer(request: HttpRequest, number: int) -> HttpResponse:
    found = _own_puzzle(request, number)
    try:
        tried = option_for(found.state, parse_try(request.GET))
    except Refusal as refusal:
        return problem(request, 400, str(refusal))
    return _answer(request, found, tried)


def _answer(request: HttpRequest, found: practice.Puzzle, tried: Option) -> HttpResponse:
    who, mistake = identify(request), found.mistake
    addresses = Addresses(mistake.game.get_absolute_url(), token_of(request))
    fate = fate_of_mistake(
        missed=bool(found.decision.position.cost(tried)),
        is_solved=practice.is_solved(mistake),
        will_return=not addresses.token and will_return(who, Scene.of(found.state)),
    )
    following = practice.first_puzzle(who)
    if following and following.mistake != mistake:
        way_on = Link(_("Next position"), addresses.link(reverse("practice")))
    else:
        way_on = Link(
            _("Done"), addresses.link(reverse("practice_sets" if following else "practice"))
        )
    links = [way_on, Link(_("That game’s review"), addresses.review)]
    context = answer_page(found.state, tried, fate, links, found.decision)
    return render(request, "review/answer.html", context)
