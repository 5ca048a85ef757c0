"""Games are only ever made by playing them through the service."""

from unittest.mock import patch

import factory
from django.apps import apps
from django.test import Client

from games import moves
from games.core.log import state_of
from games.models import Identity, User
from games.rules import MODES, Action, Kind, Status
from games.web.kept import KEPT_COOKIE
from tests.strategies import in_order
from tests.visitor import PASSWORD

# The opening roll of this seed is five alike.
YACHT_SEED = "yacht-522"


class UserFactory(factory.django.DjangoModelFactory):
    class Meta:
        model = User

    username = factory.Sequence("player{}".format)
    password = factory.django.Password(PASSWORD)


def identity(owner):
    return owner if isinstance(owner, Identity) else Identity(owner.pk)


def keep(client, *users):
    """Keeps these accounts, and no others, on the client's device."""
    browsers = [Client() for _ in users]
    for browser, user in zip(browsers, users, strict=True):
        browser.force_login(user)
    client.cookies[KEPT_COOKIE] = ".".join(each.session.session_key for each in browsers)


def seeded(seed):
    """While this is in force, new games draw this seed."""
    return patch("games.moves.secrets.token_hex", return_value=seed)


def start(owner, mode="classic", *, seed="2026-12-25", **options):
    """`mode` is a key, or a party from `seated`."""
    with seeded(seed):
        return moves.start(identity(owner), MODES.get(mode, mode), **options)


def play_on(game, choose=in_order, *, turns=None):
    state = state_of(game)
    while state.logged_status is Status.PLAYING and len(state.turns) != turns:
        state = moves.act(game, choose(state))
    return game


def finished(owner, mode="classic", choose=in_order, **options):
    return play_on(start(owner, mode, **options), choose)


def abandon(game):
    moves.act(game, Action(Kind.ABANDON))
    return game


def everything_stored():
    ours = apps.get_app_config("games").get_models(include_auto_created=True)
    models = [*ours, apps.get_model("sessions.Session")]
    return {model.__name__: list(model.objects.order_by("pk").values()) for model in models}
