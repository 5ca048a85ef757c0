from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from games.presenters.improve import improve_page
from games.queries.leaks import findings
from games.services.leaks import file_recent
from games.web.access import own_games


@require_safe
def page(request: HttpRequest) -> HttpResponse:
    games = own_games(request)
    return render(request, "improve/page.html", improve_page(findings(games, file_recent(games))))
