"""What this site's admin pages share: read-only pages, a reason for each decision, and search."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Mapping
from functools import cache
from typing import Any, TypeVar

from django import forms
from django.contrib import admin, messages
from django.contrib.admin.options import IncorrectLookupParameters
from django.contrib.admin.views.main import ChangeList
from django.core.exceptions import PermissionDenied
from django.db import DataError
from django.db.models import CharField, ManyToManyField, Model, QuerySet, TextField
from django.db.models.lookups import IRegex
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.urls import URLPattern, path, reverse

from games.lib.names import folded
from games.models import User
from games.models.moderation import REASON_LENGTH

M = TypeVar("M", bound=Model)

BAD_FILTER = "That address asked for an impossible date, number or page, so this is the whole list."
WITHHELD = "A reviewer's decision. Reading it takes the permission to view removals."

# Django's pair of lists is hard to work on a phone, or with a screen reader.
CHECKBOXES: Mapping[Any, Any] = {ManyToManyField: {"widget": forms.CheckboxSelectMultiple}}


def back_to_the_queue(request: HttpRequest) -> HttpResponseRedirect:
    """Redirects to the page of the queue that a decision was made on."""
    page = request.GET.get("page")
    return HttpResponseRedirect(reverse("admin:index", query={"page": page} if page else None))


class ReasonForm(forms.Form):
    reason = forms.CharField(max_length=REASON_LENGTH, widget=forms.Textarea({"rows": 3}))


def null_filter(field: str, heading: str, if_null: str, if_set: str) -> type[admin.ListFilter]:
    """Makes a list filter on whether a field is null, labelled with what null means there."""

    class NullFilter(admin.SimpleListFilter):
        title = parameter_name = heading

        def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
            return [(name, name.capitalize()) for name in (if_null, if_set)]

        def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
            if self.value() is None:
                return queryset
            return queryset.filter(**{f"{field}__isnull": self.value() == if_null})

    return NullFilter


class ListAdmin(admin.ModelAdmin[M]):
    """An admin that says so when a list's filter is impossible.

    Django drops some such filters in silence, and fails on others.
    """

    def get_changelist_instance(self, request: HttpRequest) -> ChangeList:
        try:
            return super().get_changelist_instance(request)
        except (IncorrectLookupParameters, ValueError, OverflowError, DataError) as error:
            if not request.GET:
                raise
            self.message_user(request, BAD_FILTER, messages.ERROR)
            raise IncorrectLookupParameters from error  # Django then goes to the whole list


class ReadOnlyAdmin(ListAdmin[M]):
    """An admin whose objects can be read, and never added, edited or deleted."""

    allowed_lookups: tuple[str, ...] = ()
    list_per_page = 50
    show_full_result_count = False

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: M | None = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: M | None = None) -> bool:
        return False

    def lookup_allowed(self, lookup: str, value: str, request: HttpRequest | None = None) -> bool:
        # By default any column can be filtered on, and ?seed__startswith= would spell one out.
        return lookup in self.allowed_lookups

    def page_context(self, request: HttpRequest, subject: M) -> Mapping[str, object]:
        """What an object's own page shows, besides its fields."""
        return {}

    def render_change_form(
        self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any
    ) -> HttpResponse:
        subject = context["original"]
        context |= {"title": str(subject), "subtitle": None, **self.page_context(request, subject)}
        return super().render_change_form(request, context, *args, **kwargs)

    def history_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        """Shows an object's history, with reasons only for those who may view removals.

        Nothing here can be edited, so each entry is a reviewer's decision.
        """
        response = super().history_view(request, *args, **kwargs)
        if isinstance(response, TemplateResponse) and not request.user.has_perm(
            "games.view_removal"
        ):
            for entry in (response.context_data or {})["action_list"]:
                entry.change_message = WITHHELD
        return response

    def object_route(self, name: str, view: Callable[..., Any]) -> URLPattern:
        route_name = f"games_{self.opts.model_name}_{name}"
        return path(f"<int:pk>/{name}/", self.admin_site.admin_view(view), name=route_name)

    def permitted_object(self, request: HttpRequest, pk: int, *permissions: str) -> M:
        if not (self.has_view_permission(request) and request.user.has_perms(permissions)):
            raise PermissionDenied
        found = self.get_object(request, str(pk))
        if found is None:
            raise Http404
        return found

    def ask(
        self, request: HttpRequest, subject: M, form: forms.Form, title: str, why: str, back: str
    ) -> HttpResponse:
        """The page that explains an action, and takes its form."""
        context = {"title": title, "explanation": why, "form": form, "back": back}
        context |= {"opts": self.opts, "subject": subject, "media": self.media}
        context |= self.admin_site.each_context(request)
        return TemplateResponse(request, "web/admin_reason.html", context)

    def with_reason(
        self,
        request: HttpRequest,
        subject: M,
        service: Callable[[M, User, str], bool],
        *,
        title: str,
        explanation: str,
        refusal: str | None,
        done: Callable[[], str],
    ) -> HttpResponse:
        """Asks why, then calls the service and goes back to the subject's page or the queue.

        `done` gives the message, once the service has made its change.
        """
        back = redirect(f"admin:games_{self.opts.model_name}_change", subject.pk)
        if request.GET.get("from") == "queue":
            back = back_to_the_queue(request)
        if refusal:
            self.message_user(request, f"{refusal} That changed nothing.", messages.WARNING)
            return back
        form = ReasonForm(request.POST if request.method == "POST" else None)
        if not form.is_valid():
            return self.ask(request, subject, form, title, explanation, back.url)
        assert isinstance(request.user, User)
        if service(subject, request.user, form.cleaned_data["reason"]):
            self.log_change(request, subject, f"{title}: {form.cleaned_data['reason']}")
            self.message_user(request, done(), messages.SUCCESS)
        else:
            self.message_user(request, "That changed nothing.", messages.WARNING)
        return back


_LATIN = re.compile("LATIN (?:SMALL|CAPITAL) LETTER (?:DOTLESS )?([A-Z])(?: WITH .*)?")


class HasName(IRegex):
    """Searches a folded username, folding what was typed in the same way."""

    def get_prep_lookup(self) -> str:
        return "".join(map(_any_form, folded(self.rhs)))


class Mentions(IRegex):
    """Searches text that is stored as it was written."""

    def get_prep_lookup(self) -> str:
        return "".join(map(_any_form, unicodedata.normalize("NFC", self.rhs)))


def _any_form(character: str) -> str:
    # Spelled out, since PostgreSQL knows only the letters of its locale.
    if not character.isascii():
        return f"(?:{character}|{character.lower()}|{character.upper()})"
    if character.isalpha():  # a folded İ keeps its dot as a character of its own
        return f"[{_with_accents()[character.upper()]}]\N{COMBINING DOT ABOVE}?"
    return re.escape(character)


@cache
def _with_accents() -> dict[str, str]:
    """Every form of each letter from A to Z."""
    forms: dict[str, str] = defaultdict(str)
    for character in map(chr, range(0x1F00)):
        if letter := _LATIN.fullmatch(unicodedata.name(character, "")):
            forms[letter[1]] += character
    return forms


TextField.register_lookup(HasName, "has_name")
CharField.register_lookup(Mentions, "mentions")
