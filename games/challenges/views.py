"""Making a challenge, entering it and comparing its entries, and the Friends page."""

from functools import partial
from uuid import UUID, uuid4

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from games.challenges import friends, services
from games.challenges.friends import friends_page, seen_by
from games.challenges.pages import (
    challenge_json,
    challenge_page,
    has_ended,
    others_results,
    own_entry,
)
from games.challenges.queries import entries_of, last_name_given, visible_challenge
from games.challenges.rivals import rivals
from games.core.addresses import absolute
from games.core.log import state_of
from games.core.membership import clubs_of, own_club
from games.lib import time
from games.models import Challenge, Game, Identity
from games.models.player import NameRefused
from games.review.side_by_side import side_by_side_page
from games.rules import MODES, Refusal, Status
from games.web import visitors
from games.web.access import NO_SUCH_CHALLENGE, get_or_post, own_game, with_cookies
from games.web.errors import NotFound, refusal_as_404
from games.web.forms import PageForm, is_set, keyword, parse_id, parse_mode, parse_name
from games.web.visitors import identify
from games.web.words import card_name


def _challenge(request: HttpRequest, uuid: UUID) -> Challenge:
    challenge = visible_challenge(identify(request), uuid)
    if challenge is None:
        raise NotFound(NO_SUCH_CHALLENGE)
    return challenge


def _name_to_offer(request: HttpRequest, who: Identity) -> str:
    return "" if who.user_id else request.POST.get("name") or last_name_given(who)


@get_or_post
@with_cookies
def new(request: HttpRequest) -> HttpResponse:
    who, is_post = identify(request), request.method == "POST"
    data, game, refusal = request.POST if is_post else request.GET, None, ""
    try:
        if uuid := parse_id(data, "game"):
            offered = own_game(request, uuid)
            services.check_suitable(offered)
            game = offered
        if is_post:
            return redirect(_make(request, who, game))
    except Refusal as error:
        refusal = str(error)
    context = {
        "game": game,
        "modes": [mode for mode in MODES.values() if mode.takes_challenges],
        "mode": keyword(data, "mode") or "classic",
        "clubs": list(clubs_of(who)),
        "club": keyword(data, "club"),
        "name": _name_to_offer(request, who),
        "uuid": uuid4(),
        "refusal": refusal,
    }
    return render(request, "challenges/new.html", context, status=422 if refusal else 200)


def _make(request: HttpRequest, who: Identity, game: Game | None) -> Challenge:
    data, client, club = request.POST, visitors.client_address(request), None
    if old := parse_id(data, "rematch"):
        return services.rematch(who, _challenge(request, old), client=client)
    if (club_id := parse_id(data, "club")) and not (club := own_club(who, club_id)):
        raise NotFound(_("That isn’t one of your clubs."))
    name = "" if who.user_id else parse_name(data)
    if game:
        return services.from_game(who, game, name=name, club=club)
    mode, uuid = parse_mode(data), parse_id(data, "id")
    return services.on_fresh_dice(who, mode, name=name, club=club, uuid=uuid, client=client)


@require_safe
@with_cookies
def page(request: HttpRequest, uuid: UUID) -> HttpResponse:
    return _show(request, _challenge(request, uuid))


def _show(
    request: HttpRequest, challenge: Challenge, refusal: Refusal | None = None, status: int = 200
) -> HttpResponse:
    who = identify(request)
    context = challenge_page(
        challenge,
        who,
        time.now(),
        partial(absolute, request),
        name=_name_to_offer(request, who),
        refusal=str(refusal or ""),
    )
    if context["is_maker"] and not context["name"]:
        context["name"] = challenge.maker_name
    results = others_results(row.entry for row in context["rows"])
    seen = friends.note_seen(request, challenge, results)
    context["is_name_taken"] = isinstance(refusal, services.NameTaken | NameRefused)
    response = render(request, "challenges/page.html", context, status=status)
    if results:
        friends.remember_seen(response, seen)
    return response


@require_safe
def board_json(request: HttpRequest, uuid: UUID) -> HttpResponse:
    who, now = identify(request), time.now()
    return JsonResponse(challenge_json(_challenge(request, uuid), who, now))


@with_cookies
def enter(request: HttpRequest, uuid: UUID) -> HttpResponse:
    challenge, who = _challenge(request, uuid), identify(request)
    if request.method != "POST":
        return _not_posted(request, challenge)
    try:
        entry = services.enter(
            who,
            challenge,
            name="" if who.user_id else parse_name(request.POST),
            roll=is_set(request.POST, "roll"),
            client=visitors.client_address(request),
        )
    except Refusal as refusal:
        return _show(request, challenge, refusal, 422)
    if entry.logged_status != Status.PLAYING:
        messages.info(request, _("You’ve already played this challenge. Everyone gets one try."))
    return redirect(entry)


@with_cookies
def close(request: HttpRequest, uuid: UUID) -> HttpResponse:
    challenge = _challenge(request, uuid)
    if request.method != "POST":
        return _not_posted(request, challenge)
    try:
        services.close(identify(request), challenge)
    except Refusal as refusal:
        return _show(request, challenge, refusal, 403)
    return redirect(challenge)


def _not_posted(request: HttpRequest, challenge: Challenge) -> HttpResponse:
    response = _show(request, challenge, status=405)
    response["Allow"] = "POST"
    return response


@require_safe
def compare(request: HttpRequest, uuid: UUID, entry: UUID) -> HttpResponse:
    challenge = _challenge(request, uuid)
    entries = entries_of(challenge, identify(request))
    own = own_entry(entries)
    other = next((each for each in entries if each.game.uuid == entry and not each.is_own), None)
    if not (own and has_ended(own)):
        raise NotFound(_("Play this challenge first. Comparing would give away the dice."))
    if not (other and has_ended(other)):
        raise NotFound(_("That game isn’t in this challenge, or it isn’t over yet."))
    with refusal_as_404():
        states = state_of(own.game), state_of(other.game)
    context = side_by_side_page(
        *states,
        other.name,
        occasion=card_name(challenge.mode_rules.card),
        back=(_("Back to the challenge"), challenge.get_absolute_url()),
    )
    return render(request, "review/side_by_side.html", context)


@require_safe
def friends_and_rivals(request: HttpRequest) -> HttpResponse:
    who, now, form = identify(request), time.now(), PageForm(request.GET)
    number = form.cleaned_data["page"] if form.is_valid() else 1
    context = {**friends_page(who, seen_by(request), now), **rivals(who, number, now)}
    return render(request, "challenges/friends/page.html", context)
