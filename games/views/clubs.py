from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from games.queries.clubs import own_club
from games.views.errors import NotFound
from games.visitors import identify


@require_safe
def make(request: HttpRequest) -> HttpResponse:
    return render(request, "clubs/make.html")


@require_safe
def page(request: HttpRequest, uuid: UUID) -> HttpResponse:
    club = own_club(identify(request), uuid)
    if club is None:
        raise NotFound("There is no such club among yours.")
    return render(request, "clubs/page.html", {"club": club})
