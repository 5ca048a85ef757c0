"""Single sign-on's pages and their routes, which exist only where it is set."""

from typing import cast

from allauth.account.utils import get_next_redirect_url
from allauth.decorators import rate_limit
from django.conf import settings
from django.contrib import auth, messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import redirect, render
from django.urls import path, reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_GET

from games.accounts import guest_games, oidc, services
from games.accounts.forms import NewcomerForm, PasswordCheck
from games.accounts.queries import is_connected, signed_on_as, uses_password
from games.accounts.views import sign_in, signup_closed
from games.core.addresses import Addresses
from games.core.membership import may_sign_up
from games.lib import time
from games.models import User
from games.models.player import NameRefused
from games.rules import Refusal
from games.web import sessions
from games.web.access import get_or_post
from games.web.errors import problem
from games.web.handover import USED_COOKIE, has_been_used
from games.web.visitors import account_of, set_cookie

_NEWCOMER = "newcomer"  # in the session: the provider's answer, while they choose a name


@get_or_post
@rate_limit(action="login")
def begin(request: HttpRequest) -> HttpResponse:
    """Sends the browser to the provider. An account that is connecting gives its password first."""
    account, next_path = account_of(request), get_next_redirect_url(request)
    if account and uses_password(account):
        if not (form := PasswordCheck(request)).is_valid():
            return render(request, "account/connect.html", {"form": form})
    elif request.method != "POST":
        return redirect("account")
    try:
        address = oidc.address_to_ask(request, next_path or "", again=has_been_used(request))
    except Refusal as refusal:
        return _failed(request, refusal, next_path)
    # A page, since the browser would hold a redirect, and the provider's own, to our form-action.
    return render(request, "account/leaving.html", {"address": address})


@require_GET
def come_back(request: HttpRequest) -> HttpResponse:
    try:
        answer, account = oidc.answer_in(request), account_of(request)
        if answer.asked_by != (account.pk if account else None):  # another tab signed in or out
            raise oidc.NotSignedIn
        if account:
            return _prove_or_connect(request, account, answer)
    except Refusal as refusal:
        return _failed(request, refusal)
    if user := signed_on_as(answer.issuer, answer.subject):
        return _signed_on(request, user, answer)
    request.session[_NEWCOMER] = [time.now().timestamp(), *answer]
    response = redirect("account_newcomer")
    set_cookie(response, USED_COOKIE, "1")  # they may walk away from that page
    return response


def _prove_or_connect(request: HttpRequest, account: User, answer: oidc.Answer) -> HttpResponse:
    if signed_on_as(answer.issuer, answer.subject) != account:
        if is_connected(account) and not uses_password(account):  # so nothing has been proved
            raise services.SomeoneElses
        services.connect(account, answer.issuer, answer.subject)
        sentence = _("You can now sign in with %(provider)s.")
        messages.success(request, sentence % {"provider": settings.SINGLE_SIGN_ON})
    elif not answer.proved_at:
        raise oidc.ProviderFailed
    if sessions.end_of(request.session) or not uses_password(account):
        sessions.set_end(request.session, _new_end())
    sessions.note_proof(request.session, answer.proved_at)
    return HttpResponseRedirect(answer.next_path or reverse("account"))


@get_or_post
@login_required
def disconnect(request: HttpRequest) -> HttpResponse:
    account, form = cast(User, request.user), PasswordCheck(request)
    if not is_connected(account):
        return redirect("account")
    try:
        services.check_disconnect(account)
        if not form.is_valid():
            return render(request, "account/disconnect.html", {"form": form})
        services.disconnect(account)
    except services.OnlyWayIn as refusal:
        messages.error(request, str(refusal))
        return redirect("account")
    auth.update_session_auth_hash(request, account)
    sessions.set_end(request.session, None)  # they have just given their password
    sentence = _("%(provider)s is disconnected.")
    messages.success(request, sentence % {"provider": settings.SINGLE_SIGN_ON})
    return redirect("account")


@get_or_post
@rate_limit(action="signup")
def choose_name(request: HttpRequest) -> HttpResponse:
    answered_at, *fields = request.session.get(_NEWCOMER, [0])
    if account_of(request):
        return redirect("home")
    if time.now().timestamp() - answered_at > oidc.TRIP_SECONDS:
        return _failed(request, oidc.NotSignedIn())
    answer = oidc.Answer(*fields)
    if not may_sign_up(answer.next_path):
        return signup_closed(request, answer.next_path)
    data = request.POST if request.method == "POST" else None
    form = NewcomerForm(data, initial={"username": answer.name}, next_path=answer.next_path)
    if form.is_valid():
        name, listed = form.cleaned_data["username"], form.cleaned_data["listed"]
        try:
            user = services.create_signed_on(name, answer.issuer, answer.subject, listed=listed)
        except NameRefused as refusal:
            form.add_error("username", str(refusal))
        else:
            del request.session[_NEWCOMER]
            response = _signed_on(request, user, answer)
            if account_of(request):
                guest_games.settle_at_sign_up(request)
            return response
    context = {"form": form, "redirect_field_value": answer.next_path}
    return render(request, "account/newcomer.html", context)


def _signed_on(request: HttpRequest, user: User, answer: oidc.Answer) -> HttpResponse:
    if not user.is_active:
        return redirect("account_inactive")
    sign_in(request, user, answer.next_path, ends_at=_new_end())
    sessions.note_proof(request.session, answer.proved_at)
    return HttpResponseRedirect(answer.next_path or reverse("home"))


def _new_end() -> float:
    return (time.now() + sessions.SIGN_ON_LIFETIME).timestamp()


def _failed(request: HttpRequest, refusal: Refusal, next_path: str | None = None) -> HttpResponse:
    status = 502 if isinstance(refusal, oidc.ProviderFailed) else 403
    fields = {"next": next_path} if next_path else {}
    again = Addresses().page("account" if account_of(request) else "account_login", **fields)
    return problem(request, status, str(refusal), again)


urlpatterns = [
    path("signup/name/", choose_name, name="account_newcomer"),
    path("disconnect/", disconnect, name="account_disconnect"),
    # All under oidc/ has a lane of its own, so that a slow provider holds up nothing else.
    path("oidc/", begin, name="account_oidc"),
    path("oidc/sso/login/callback/", come_back, name="account_oidc_callback"),
]
