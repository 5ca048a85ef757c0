"""Correcting whose seat is whose: the owner's own, and the links by which others claim theirs."""

from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from games.core.addresses import Addresses
from games.core.log import state_of
from games.core.seats import SeatChoice, SeatTaken
from games.history.own_seat import move_own_seat
from games.models import Claim, Game
from games.play import claims
from games.play.forms import parse_own_seat
from games.play.responses import own_board, show
from games.rules import Refusal
from games.rules.modes import as_shown
from games.web import visitors
from games.web.access import get_or_post, own_game, username_of, without_token
from games.web.errors import NotFound


@visitors.csrf_unless_cookieless
@require_POST
def own_seat(request: HttpRequest, uuid: UUID) -> HttpResponse:
    game = own_game(request, uuid)
    try:
        seat = parse_own_seat(request.POST, len(game.names), required=True)
        move_own_seat(game, seat)
    except Refusal as refusal:
        return _refused(request, uuid, refusal)
    if not visitors.token_of(request):
        messages.success(request, _what_counts(game, seat, username_of(request)))
    return _back_to_seats(request, game)


def _what_counts(game: Game, seat: SeatChoice, username: str) -> str:
    if not isinstance(seat, int):
        return _("None of these players is marked as you, so this game isn’t in your stats.")
    if username:
        sentence = _("%(seat)s’s score now counts for %(name)s.")
    else:
        sentence = _("%(seat)s’s score now counts for the guest on this device.")
    return sentence % {"seat": as_shown(game.names)[seat], "name": username}


@visitors.csrf_unless_cookieless
@require_POST
def make_link(request: HttpRequest, uuid: UUID, seat: int) -> HttpResponse:
    game = own_game(request, uuid)
    if seat >= game.mode_rules.seats:
        raise NotFound(_("There’s no such player in this game."))
    try:
        claims.make_link(game, seat)
    except Refusal as refusal:
        return _refused(request, uuid, refusal)
    return _back_to_seats(request, game, f"#whose-{seat}")


def _refused(request: HttpRequest, uuid: UUID, refusal: Refusal) -> HttpResponse:
    status = 409 if isinstance(refusal, SeatTaken) else 422
    return show(request, own_board(request, uuid), str(refusal), status)


def _back_to_seats(request: HttpRequest, game: Game, fragment: str = "#whose") -> HttpResponse:
    addresses = Addresses(game.get_absolute_url(), visitors.token_of(request))
    return HttpResponseRedirect(addresses.game + fragment)


@get_or_post
@without_token
def claim(request: HttpRequest, code: str) -> HttpResponse:
    """Says what a link offers. A POST takes it."""
    visitors.welcome(request)  # before the tap, so that a second tap is the same guest
    try:
        if (link := claims.link_named(code)) is None:
            raise claims.DeadClaim
        return _take(request, link) if request.method == "POST" else _offer(request, link)
    except claims.DeadClaim as refusal:
        return render(request, "web/dead_link.html", {"why": refusal}, status=404)


def _offer(request: HttpRequest, link: Claim) -> HttpResponse:
    held = claims.held_by(visitors.identify(request), link.game)
    if not held:
        claims.check_open(link)
    names = as_shown(link.game.names)
    context = {
        "game": link.game,
        "held": held,
        "seat": link.seat,
        "name": names[link.seat],
        "totals": list(zip(names, state_of(link.game).totals, strict=True)),
    }
    return render(request, "play/claim.html", context)


def _take(request: HttpRequest, link: Claim) -> HttpResponse:
    game = claims.use_link(link, visitors.identify(request))
    messages.success(request, _("This game is in your record."))
    return HttpResponseRedirect(game.get_absolute_url())
