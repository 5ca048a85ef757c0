"""Making a club, joining one, and what its members see."""

from functools import partial
from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from games.clubs import services
from games.clubs.forms import NameForm
from games.clubs.pages import club_json, club_page, invite_page
from games.clubs.queries import member_named
from games.core.addresses import Addresses, absolute
from games.core.disclosure import why_dice_hidden
from games.core.games import own_attempt_at
from games.core.log import state_of
from games.core.membership import invited_to, may_sign_up, own_club
from games.daily.leaderboards import ranked_first_attempt
from games.daily.views import day_named, ended_first_attempt
from games.lib import time
from games.models.clubs import CLUBS_EACH, MEMBERS_EACH
from games.review.side_by_side import daily_of, side_by_side_page
from games.rules import Refusal
from games.web.access import get_or_post, members_club
from games.web.errors import NotFound
from games.web.visitors import identify


def _sign_up_first(request: HttpRequest) -> HttpResponse:
    way_in = "account_signup" if may_sign_up(request.path) else "account_login"
    return redirect(Addresses().link(reverse(way_in), next=request.path))


@get_or_post
def make(request: HttpRequest) -> HttpResponse:
    who, form = identify(request), NameForm(request.POST if request.method == "POST" else None)
    if form.is_bound and not who.user_id:
        return _sign_up_first(request)
    if form.is_valid():
        try:
            club, is_new = services.make(who, form.cleaned_data["name"])
        except Refusal as refusal:
            form.add_error(None, str(refusal))
        else:
            if not is_new:
                sentence = _("You already host a club called %(name)s. Here it is.")
                messages.info(request, sentence % {"name": club.name})
            return redirect(club)
    limits = {"clubs_each": CLUBS_EACH, "members_each": MEMBERS_EACH}
    context = {"form": form, "is_guest": not who.user_id, **limits}
    return render(request, "clubs/make.html", context, status=422 if form.errors else 200)


@get_or_post
def invite(request: HttpRequest, code: str) -> HttpResponse:
    """Shows an invitation, and joins its club on a POST.

    A GET must change nothing, since chat apps fetch links. A sign-up that leads here joins too.
    """
    who, club, refused = identify(request), invited_to(code), ""
    if club is None:
        raise NotFound(services.DeadInvite.sentence)
    if own_club(who, club.uuid):
        return redirect(club)
    if request.method == "POST":
        if not who.user_id:
            return _sign_up_first(request)
        try:
            return redirect(services.join(who, code))
        except Refusal as refusal:
            refused = str(refusal)
    context = invite_page(club, who, refused)
    return render(request, "clubs/invite.html", context, status=422 if refused else 200)


@require_safe
def page(request: HttpRequest, uuid: UUID) -> HttpResponse:
    club, in_full = members_club(request, uuid), partial(absolute, request)
    context = club_page(club, identify(request), time.now(), in_full)
    return render(request, "clubs/page.html", context)


@require_safe
def as_json(request: HttpRequest, uuid: UUID) -> HttpResponse:
    return JsonResponse(club_json(members_club(request, uuid)))


@require_safe
def compare(request: HttpRequest, uuid: UUID, day: str) -> HttpResponse:
    club, when, who = members_club(request, uuid), day_named(day), identify(request)
    member = member_named(club, request.GET.get("member", ""))
    if member is None or member.player.user_id == who.user_id:
        raise NotFound(_("Choose another member of the club to compare with."))
    theirs = ranked_first_attempt(club, member.player_id, when)
    if theirs is None:
        sentence = _("%(name)s has no first attempt on that day’s leaderboard.")
        raise NotFound(sentence % {"name": member.player})
    if hidden := why_dice_hidden(theirs, own_attempt_at(who, theirs), time.now()):
        raise NotFound(hidden.value)
    try:
        their_state = state_of(theirs)
    except Refusal:
        raise NotFound(_("Part of that game is missing or damaged.")) from None
    context = side_by_side_page(
        ended_first_attempt(request, when),
        their_state,
        str(member.player),
        occasion=daily_of(when),
        back=(
            _("See the leaderboard"),
            Addresses().link(reverse("daily_board", args=[when]), club=uuid),
        ),
    )
    return render(request, "review/side_by_side.html", context)
