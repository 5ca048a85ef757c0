from uuid import uuid4

from django.contrib.auth import get_user_model, login
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import render
from django.urls import path

from tests.benchmarks.baseline.models import Card, Line


def join(request):
    user = get_user_model().objects.create_user(uuid4().hex)
    login(request, user)
    return HttpResponse(f"/cards/{Card.objects.create(user=user).pk}/")


def move(request, pk):
    card = Card.objects.get(pk=pk, user=request.user)
    with transaction.atomic():
        Line.objects.create(card=card, step=card.step)
        Card.objects.filter(pk=pk).update(step=card.step + 1)
    rows = [(f"Row {number}", card.step + number) for number in range(13)]
    return render(request, "rows.html", {"rows": rows})


urlpatterns = [
    path("cards/<int:pk>/", move, name="roll"),  # the name puts it in the lane of moves
    path("join/", join),
    path("healthz", lambda request: HttpResponse("ok")),
]
