from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_safe

from games.forms.play import parse_action
from games.presenters import pieces
from games.presenters.review import judged
from games.queries import practice
from games.rules import Kind, Refusal
from games.rules.dice import DICE
from games.services.reviews import practise
from games.views.boards import move_fields
from games.views.errors import NotFound
from games.visitors import identify


@require_safe
def next_puzzle(request: HttpRequest) -> HttpResponse:
    who = identify(request)
    if found := practice.first_puzzle(who):
        return redirect("puzzle", found.mistake.pk)
    return render(request, "review/no_practice.html", {"solved": practice.solved_count(who)})


@require_http_methods(["GET", "HEAD", "POST"])
def puzzle(request: HttpRequest, number: int) -> HttpResponse:
    who = identify(request)
    mistake = practice.mistakes_of(who).select_related("game").filter(pk=number).first()
    if mistake is None:
        raise NotFound("There is no such position among yours.")
    try:
        found = practice.puzzle_for(mistake)
    except Refusal as refusal:
        raise NotFound(str(refusal)) from None
    decision, state = found.decision, found.state
    context: dict[str, Any] = {"game": mistake.game, "mode": state.mode, "state": state}
    if request.method == "POST":
        try:
            kind = Kind.SCORE if "category" in request.POST else Kind.ROLL
            tried = practise(found, parse_action(kind, request.POST))
        except Refusal as refusal:
            context["refusal"] = str(refusal)
            ticked = request.POST.getlist("hold")
            state = state._replace(held=tuple(die for die in DICE if str(die) in ticked))
        else:
            again = decision._replace(chosen=tried, cost=decision.position.cost(tried))
            context |= {"tried": judged(again, explain=True), "before": judged(decision)}
            context["left"] = practice.unsolved(who).count()
            return render(request, "review/answer.html", context)
    context |= {
        "move_fields": move_fields(request, state.step),
        "urls": {"score": request.path},
        "dice": pieces.dice(state, playable=True),
        "rows": pieces.rows(state, (), playable=True),
        "totals": [("Total", decision.banked)],
        "left": practice.unsolved(who).count(),
    }
    status = 422 if "refusal" in context else 200
    return render(request, "review/puzzle.html", context, status=status)
