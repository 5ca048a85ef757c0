"""A game's review, a second try at any of its decisions, and the analysis board."""

from functools import partial
from uuid import UUID

from django.http import HttpRequest, HttpResponse, HttpResponseRedirect, JsonResponse
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from games.core import counting, disclosure
from games.core.addresses import TOKEN, Addresses, absolute
from games.core.games import targets_of
from games.core.log import state_of
from games.models import Game
from games.review import side_by_side
from games.review.analysis import analysis_page
from games.review.forms import NO_DICE, parse_try, read_setting
from games.review.pages import option_json, seat_json, seat_page
from games.review.puzzles import Framing, Link, answer_page, puzzle_page
from games.review.queries import (
    NoAnalysis,
    as_it_stood,
    open_games_that_rolled,
    option_for,
    why_no_analysis,
)
from games.review.side_by_side import gap_to_best_play
from games.rules import Refusal, State
from games.rules.modes import as_shown
from games.rules.translation import translated
from games.solver import Position
from games.solver.review import review_seat
from games.web.access import own_game
from games.web.errors import NotFound, refusal_as_404
from games.web.forms import history_filters, keyword, ticked
from games.web.pieces import hidden_fields
from games.web.views import keeps_step
from games.web.visitors import identify, token_of


def _ended(game: Game) -> State:
    if reason := disclosure.why_no_review(game):
        raise NotFound(translated(reason))
    with refusal_as_404():
        return state_of(game)


def seat_asked_for(request: HttpRequest, game: Game) -> int:
    """The seat whose review to show, from 0. `?seat=` counts from 1."""
    numbers = [str(seat + 1) for seat in range(game.mode_rules.seats)]
    asked = keyword(request.GET, "seat") or numbers[game.own_seat or 0]
    if asked not in numbers:
        raise NotFound(_("There’s no such player in this game."))
    return numbers.index(asked)


@keeps_step
@require_safe
def review(request: HttpRequest, uuid: UUID) -> HttpResponse:
    return show_review(request, own_game(request, uuid))


def show_review(request: HttpRequest, game: Game) -> HttpResponse:
    """Renders the review of one of the visitor's games."""
    addresses = Addresses(game.get_absolute_url(), token_of(request), history_filters(request.GET))
    state, seat = _ended(game), seat_asked_for(request, game)
    day = game.date if counting.is_first_attempt(game) else None
    context = {
        "game": game,
        "seats": [
            seat_page(review_seat(state, seat), as_shown(game.names)[seat] if game.names else "")
        ],
        "seat_index": seat,
        "dice_were_known": counting.dice_were_known(game),
        "addresses": addresses,
        "play_again": addresses.again(game.mode_rules, game.uuid),
        "beside": side_by_side.beside_best_play(state, day, addresses.day(day)) if day else None,
        "gap": gap_to_best_play(game.score, targets_of(day)) if day else "",
    }
    return render(request, "review/page.html", context)


@require_safe
def review_json(request: HttpRequest, uuid: UUID) -> HttpResponse:
    state = _ended(own_game(request, uuid))
    seats = [seat_json(review_seat(state, seat)) for seat in range(state.mode.seats)]
    return JsonResponse({"seats": seats})


@require_safe
def retry(request: HttpRequest, uuid: UUID, seat: int, decision: int) -> HttpResponse:
    game = own_game(request, uuid)
    ended = _ended(game)
    decisions = review_seat(ended, seat).decisions if seat < ended.mode.seats else []
    if decision >= len(decisions):
        raise NotFound(_("That move isn’t in this game."))
    before, sentence = decisions[decision], ""
    state = as_it_stood(ended, seat, before)
    addresses = Addresses(game.get_absolute_url(), token_of(request), history_filters(request.GET))
    filters = dict(addresses.filters)
    review = addresses.review if seat == game.own_seat else addresses.review_of(seat)
    back = Link(_("Back to the review"), f"{review}#step-{seat}-{decision}")
    if "step" in request.GET:
        try:
            tried = option_for(state, parse_try(request.GET))
        except Refusal as refusal:
            sentence = str(refusal)
        else:
            links = [back, Link(_("Try again"), addresses.link(request.path, **filters))]
            fate = _("This is just for practice, and isn’t saved.")
            answer = answer_page(state, tried, fate, links, before)
            return render(request, "review/answer.html", answer)
    names = as_shown(game.names)
    source = _("%(name)s’s turn") % {"name": names[seat]} if names else _("From your game")
    framing = Framing(_("Try again"), source, back, method="get")
    fields = hidden_fields({"step": state.step, TOKEN: addresses.token or None, **filters})
    context = puzzle_page(
        state, framing, fields, sentence, ticked(request.GET), keyword(request.GET, "pending")
    )
    return render(request, "review/puzzle.html", context, status=422 if sentence else 200)


def _why_not(request: HttpRequest, position: Position) -> NoAnalysis | None:
    return why_no_analysis(position, open_games_that_rolled(identify(request), position.dice))


@require_safe
def analyse(request: HttpRequest) -> HttpResponse:
    setting, problems, was_tapped = read_setting(request.GET)
    addresses, status = Addresses(token=token_of(request)), 400 if problems else 200
    if not problems and (position := setting.position):
        if was_tapped:
            return HttpResponseRedirect(addresses.analysis(position))
        if reason := _why_not(request, position):
            problems, status = [translated(reason)], 403
    context = analysis_page(setting, addresses, problems, absolute=partial(absolute, request))
    return render(request, "review/analysis/page.html", context, status=status)


@require_safe
def analyse_json(request: HttpRequest) -> HttpResponse:
    setting, problems, _ = read_setting(request.GET)
    position = setting.position
    if problems or position is None:
        return JsonResponse({"error": " ".join(problems) or NO_DICE}, status=400)
    if reason := _why_not(request, position):
        return JsonResponse({"error": reason.value}, status=403)
    return JsonResponse({"options": list(map(option_json, position.options))})
