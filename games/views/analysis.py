"""The analysis board. Nothing is stored: the address is the position."""

from functools import partial

from django.http import HttpRequest, HttpResponse, HttpResponseRedirect, JsonResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from games.core.addresses import Addresses, absolute
from games.forms.analysis import NO_DICE, read_setting
from games.policies.analysing import NoAnalysis, why_no_analysis
from games.presenters.analysis import board_page
from games.presenters.review import option_json
from games.queries.analysis import open_games_that_rolled
from games.rules.translation import translated
from games.solver import Position
from games.web.visitors import identify, token_of


def _why_not(request: HttpRequest, position: Position) -> NoAnalysis | None:
    return why_no_analysis(position, open_games_that_rolled(identify(request), position.dice))


@require_safe
def page(request: HttpRequest) -> HttpResponse:
    setting, problems, was_tapped = read_setting(request.GET)
    addresses, status = Addresses(token=token_of(request)), 400 if problems else 200
    if not problems and (position := setting.position):
        if was_tapped:
            return HttpResponseRedirect(addresses.analysis(position))
        if reason := _why_not(request, position):
            problems, status = [translated(reason)], 403
    context = board_page(setting, addresses, problems, absolute=partial(absolute, request))
    return render(request, "analysis/page.html", context, status=status)


@require_safe
def as_json(request: HttpRequest) -> HttpResponse:
    setting, problems, _ = read_setting(request.GET)
    position = setting.position
    if problems or position is None:
        return JsonResponse({"error": " ".join(problems) or NO_DICE}, status=400)
    if reason := _why_not(request, position):
        return JsonResponse({"error": reason.value}, status=403)
    return JsonResponse({"options": list(map(option_json, position.options))})
