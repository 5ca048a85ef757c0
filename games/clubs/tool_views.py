"""Leaving a club, and its host's tools. A GET asks, and a POST does it."""

from collections.abc import Callable
from functools import wraps
from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from games.clubs import forms, services
from games.clubs.pages import question_page
from games.clubs.queries import name_now
from games.core.membership import is_host, own_club
from games.lib import time
from games.lib.formatting import dated
from games.models import Club
from games.rules import Refusal
from games.web.access import get_or_post, members_club
from games.web.errors import problem
from games.web.forms import is_set
from games.web.middleware import NOT_SIGNED_IN
from games.web.visitors import identify

ClubView = Callable[[HttpRequest, UUID], HttpResponse]


def _form(request: HttpRequest, kind: type[forms.ClubForm], **initial: object) -> forms.ClubForm:
    return kind(request.POST if request.method == "POST" else None, initial=initial)


def _ask(request: HttpRequest, club: Club, form: forms.ClubForm, question: str) -> HttpResponse:
    context = question_page(club, identify(request), form)
    form.offer(
        context["everyone" if isinstance(form, forms.ResultForm) else "others"], context["ids"]
    )
    status = 422 if form.errors else 200
    return render(request, f"clubs/ask/{question}.html", context, status=status)


def _use_tool(
    request: HttpRequest,
    club: Club,
    form: forms.ClubForm,
    question: str,
    service: Callable[..., bool | None],
    done: str,
    then: str = "",
    unchanged: str = "",
) -> HttpResponse:
    """Calls a host's service if the form is valid, and otherwise asks its question.

    The service takes the form's values in order. `done` is the message, or `unchanged` if the
    service returns False, and either may name those values.
    """
    who = identify(request)
    if form.is_valid():
        shown = dict(form.cleaned_data)
        if "date" in shown:
            shown["date"] = dated(shown["date"], "j F Y")
        if isinstance(form, forms.MemberForm) and form.player_id:
            form.cleaned_data["member"] = name_now(form.player_id)
            shown["member"] = form.cleaned_data["member"] or shown["member"]
        try:
            was_done = service(who, club, *form.cleaned_data.values()) is not False
        except services.NoSuchMember:
            form.add_error(None, str(services.NoSuchMember(name=shown["member"])))
        except Refusal as refusal:
            form.add_error(None, str(refusal))
        else:
            if was_done:
                messages.success(request, done.format(**shown))
            else:
                messages.info(request, unchanged.format(**shown))
            return redirect(then or club)
    if not is_host(who, club):
        return problem(request, 403, services.NotHost.sentence)
    return _ask(request, club, form, question)


def _ends_membership(view: ClubView) -> ClubView:
    """Sends a repeat of the Leave or Delete form to Friends, where it would find no club."""

    @wraps(view)
    def repeatable(request: HttpRequest, uuid: UUID) -> HttpResponse:
        who = identify(request)
        if is_set(request.POST, "asked") and not own_club(who, uuid):
            if not who.user_id:
                messages.warning(request, NOT_SIGNED_IN)
            return redirect("friends")
        return view(request, uuid)

    return repeatable


@get_or_post
@_ends_membership
def leave(request: HttpRequest, uuid: UUID) -> HttpResponse:
    club, form = members_club(request, uuid), _form(request, forms.ClubForm)
    if not form.is_bound:
        return _ask(request, club, form, "leave")
    services.leave(identify(request), club)
    messages.success(request, _("You’ve left %(club)s.") % {"club": club.name})
    return redirect("friends")


@get_or_post
@_ends_membership
def delete(request: HttpRequest, uuid: UUID) -> HttpResponse:
    club, form = members_club(request, uuid), _form(request, forms.ClubForm)
    done = _("The club has been deleted.")
    return _use_tool(request, club, form, "delete", services.delete_as_host, done, then="friends")


@get_or_post
def rename(request: HttpRequest, uuid: UUID) -> HttpResponse:
    club = members_club(request, uuid)
    form, done = _form(request, forms.NameForm, name=club.name), _("The club is now called {name}.")
    return _use_tool(request, club, form, "rename", services.rename, done)


@get_or_post
def renew(request: HttpRequest, uuid: UUID) -> HttpResponse:
    club = members_club(request, uuid)
    form = _form(request, forms.RenewForm, invite=club.invite)
    done = _("The club has a new link. The old one no longer works.")
    same = _("That link has already been changed.")
    return _use_tool(request, club, form, "renew", services.renew_invite, done, unchanged=same)


@get_or_post
def remove(request: HttpRequest, uuid: UUID) -> HttpResponse:
    club, form = members_club(request, uuid), _form(request, forms.MemberForm)
    done = _("{member} has been removed from the club.")
    same = _("Nobody called {member} is in this club.")
    return _use_tool(request, club, form, "remove", services.remove_member, done, unchanged=same)


@get_or_post
def hand_over(request: HttpRequest, uuid: UUID) -> HttpResponse:
    club, form = members_club(request, uuid), _form(request, forms.MemberForm)
    done = _("{member} is now the host.")
    return _use_tool(request, club, form, "hand_over", services.hand_over, done)


@get_or_post
def set_aside(request: HttpRequest, uuid: UUID) -> HttpResponse:
    club = members_club(request, uuid)
    form = _form(request, forms.SetAsideForm, date=request.GET.get("date") or str(time.today()))
    done = _("{member}’s result for {date} no longer counts.")
    return _use_tool(request, club, form, "set_aside", services.set_aside, done)


@require_POST
def put_back(request: HttpRequest, uuid: UUID) -> HttpResponse:
    club, form = members_club(request, uuid), _form(request, forms.ResultForm)
    done = _("{member}’s result for {date} counts again.")
    same = _("{member}’s result wasn’t excluded.")
    return _use_tool(request, club, form, "put_back", services.put_back, done, unchanged=same)
