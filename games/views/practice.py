from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_http_methods, require_safe

from games.addresses import Addresses
from games.forms.play import parse_action, ticked
from games.presenters.practice import answer_page, puzzle_page
from games.queries import practice
from games.rules import Kind, Refusal
from games.services.reviews import practise
from games.views.boards import move_fields
from games.views.errors import NotFound
from games.visitors import csrf_unless_cookieless, identify, token_of


@require_safe
def next_puzzle(request: HttpRequest) -> HttpResponse:
    who = identify(request)
    if found := practice.first_puzzle(who):
        path = reverse("puzzle", args=[found.mistake.pk])
        return redirect(Addresses(token=token_of(request)).link(path))
    return render(request, "review/no_practice.html", {"solved": practice.solved_count(who)})


@require_http_methods(["GET", "HEAD", "POST"])
@csrf_unless_cookieless
def puzzle(request: HttpRequest, number: int) -> HttpResponse:
    who = identify(request)
    mistake = practice.own_mistake(who, number)
    if mistake is None:
        raise NotFound("There is no such position among yours.")
    try:
        found = practice.puzzle_for(mistake)
    except Refusal as refusal:
        raise NotFound(str(refusal)) from None
    sentence = ""
    if request.method == "POST":
        try:
            kind = Kind.SCORE if "category" in request.POST else Kind.ROLL
            tried = practise(found, parse_action(kind, request.POST))
        except Refusal as refusal:
            sentence = str(refusal)
        else:
            answer = answer_page(found, tried, practice.unsolved(who).count())
            return render(request, "review/answer.html", answer)
    left = practice.unsolved(who).count()
    fields = move_fields(request, found.state.step, token_of(request))
    context = puzzle_page(found, left, fields, sentence, ticked(request.POST))
    return render(request, "review/puzzle.html", context, status=422 if sentence else 200)
