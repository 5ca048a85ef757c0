"""The Daily's reminder."""

from django import forms
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from games.core.addresses import absolute
from games.lib import time
from games.presenters.reminder import calendar_file
from games.web.errors import problem

_HOUR = forms.IntegerField(min_value=0, max_value=23)


@require_safe
def download(request: HttpRequest) -> HttpResponse:
    try:
        hour = _HOUR.clean(request.GET.get("hour", "18"))
    except forms.ValidationError:
        return problem(request, 400, _("Hour: choose one from 0 to 23."))
    now, address = time.now(), absolute(request, f"{reverse('home')}?daily=1")
    return HttpResponse(
        calendar_file(address, time.local_day(now), hour, now),
        "text/calendar; charset=utf-8",
        headers={"Content-Disposition": 'attachment; filename="yacht-daily.ics"'},
    )
