"""Lets a player try any decision of a review again. The answer is a GET, and is not stored."""

from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from games.core import disclosure
from games.core.addresses import TOKEN, Addresses
from games.core.log import DamagedLog, state_of
from games.forms.practice import parse_try
from games.presenters.practice import Framing, Link, answer_page, puzzle_page
from games.queries.practice import as_it_stood, option_for
from games.rules import Refusal
from games.rules.modes import as_shown
from games.solver.review import review_seat
from games.web.access import own_game
from games.web.errors import NotFound
from games.web.forms import ticked
from games.web.pieces import hidden_fields
from games.web.visitors import token_of


@require_safe
def page(request: HttpRequest, uuid: UUID, seat: int, decision: int) -> HttpResponse:
    game = own_game(request, uuid)
    if reason := disclosure.why_no_review(game):
        raise NotFound(reason.value)
    try:
        ended = state_of(game)
    except DamagedLog as damage:
        raise NotFound(str(damage)) from None
    decisions = review_seat(ended, seat).decisions if seat < ended.mode.seats else []
    if decision >= len(decisions):
        raise NotFound(_("This game has no such decision."))
    before, sentence = decisions[decision], ""
    state = as_it_stood(ended, seat, before)
    addresses = Addresses(game.get_absolute_url(), token_of(request))
    review = addresses.review_of(seat) if seat else addresses.review
    back = Link(_("Back to the review"), f"{review}#step-{seat}-{decision}")
    if "step" in request.GET:
        try:
            tried = option_for(state, parse_try(request.GET))
        except Refusal as refusal:
            sentence = str(refusal)
        else:
            links = [back, Link(_("Try again"), addresses.link(request.path))]
            fate = _("A try from a review is not recorded.")
            answer = answer_page(state, tried, fate, links, before)
            return render(request, "review/answer.html", answer)
    names = as_shown(game.names)
    source = _("%(name)s’s turn") % {"name": names[seat]} if names else _("From your game")
    framing = Framing(_("Try again"), source, back, method="get")
    fields = hidden_fields({"step": state.step, TOKEN: addresses.token or None})
    context = puzzle_page(state, framing, fields, sentence, ticked(request.GET))
    return render(request, "review/puzzle.html", context, status=422 if sentence else 200)
