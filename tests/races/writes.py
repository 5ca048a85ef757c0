"""A small site, and a request to each route that writes, all about the same few rows."""

from datetime import timedelta
from types import SimpleNamespace
from typing import NamedTuple

import time_machine
from allauth.account.forms import default_token_generator
from allauth.account.utils import user_pk_to_url_str
from django.contrib.auth.models import Group
from django.test import Client

from games import moves
from games.accounts import device_links
from games.accounts.queries import guest_games_mark
from games.challenges import services as challenges
from games.clubs import services as club_services
from games.coach import services as coach_services
from games.coach.queries import puzzle_for
from games.history import services as history_services
from games.history.exports import history_json
from games.lib import time
from games.models import Clearance, Game, Identity, Mistake, NewName, Player, Removal, SignOn
from games.moderation import new_names, removals
from games.moderation import services as moderation_services
from games.play import claims
from games.rules import CLASSIC, MODES, Action, Kind, seated
from games.solver import rehearsal
from games.solver.drills import Scene
from games.web import visitors
from tests.clubs.helpers import club_of
from tests.factories import UserFactory, finished, identity, keep, play_on, start
from tests.strategies import ROLL
from tests.visitor import PASSWORD

NEW = dict.fromkeys(("password1", "password2"), "six dice in a cup")


class Write(NamedTuple):
    by: str  # a name in `browsers`
    path: str
    fields: dict


def rehearsed(user):
    choose = rehearsal.blatant(time.today())
    return finished(user, "daily", lambda state: choose(state) if state.rolls else ROLL)


def build():
    """Returns each visitor's cookies, and the writes by name. Ann is at the centre of them."""
    ann = UserFactory(username="Ann", email="ann@example.org")
    bob, cy, di = (UserFactory(username=name) for name in ("Bob", "Cy", "Di"))
    rae = UserFactory(username="Rae", is_staff=True, is_superuser=True)
    guest, day, group = visitors.guest_with_cookie("guest"), time.today(), Group.objects.create()

    new_names.note(ann)
    club, alone = club_of(ann, bob, di), club_of(ann, name="Alone")
    done, shared = finished(ann), finished(ann, seed="another")
    history_services.share(shared)
    of_club = challenges.on_fresh_dice(identity(ann), MODES["classic"], club=club)
    public = challenges.on_fresh_dice(identity(ann), MODES["classic"])
    challenges.on_fresh_dice(identity(ann), MODES["classic"], club=alone)
    challenges.on_fresh_dice(guest, MODES["classic"], name="Gran")
    entry = challenges.enter(identity(ann), of_club, roll=True)
    challenges.enter(guest, public, name="Gran", roll=True)
    challenges.enter(identity(ann), public, roll=True)
    challenges.enter(identity(di), of_club, roll=True)
    solo, rush = start(ann, roll=True), start(ann, "rush", roll=True)
    paused = start(cy, "rush")
    moves.act(paused, Action(Kind.PAUSE))
    dailies = [play_on(start(who, "daily"), turns=12) for who in (ann, guest)]
    for game in dailies:
        moves.act(game, ROLL)

    with time_machine.travel(time.now() - timedelta(days=1), tick=False):
        rehearsed(bob)  # since one game alone flags no player
    flagged, cleared = rehearsed(bob), rehearsed(di)
    moderation_services.clear_game(cleared, rae)
    removals.hide_player(Player.objects.get(user=cy), rae, "Two accounts")
    club_services.set_aside(identity(ann), club, "Di", day, "Rehearsed")
    mistake = Mistake.objects.filter(game=done).first()
    exercise = coach_services.start_set(Identity(ann.pk), CLASSIC).exercises.first()
    answer = {"step": Scene.from_code(exercise.scene).state.step}
    answer["category"] = Scene.from_code(exercise.scene).position.turn.open[0].key
    puzzle = puzzle_for(mistake)
    a_try = {"step": puzzle.state.step, "category": puzzle.decision.position.turn.open[0].key}

    links = [device_links.make_link(identity(who)) for who in (ann, guest)]

    text = "".join(history_json(Game.objects.filter(pk=flagged.pk), "Bob", time.now()))
    an_export = SimpleNamespace(name="export.json", read=text.encode)  # can be read again
    table = finished(ann, seated(CLASSIC, 3), names=["Ann", "Bob", "Cy"])
    claim = claims.make_link(table, 1)

    browsers = {}
    for user in (ann, bob, cy, di, rae):
        browsers[user.username] = client = Client()
        client.force_login(user)
    browsers["Ann"].cookies[visitors.GUEST_COOKIE] = "guest"
    shown = guest_games_mark(ann, guest)
    keep(browsers["Rae"], ann)
    browsers["nobody"], browsers["guest"], browsers["forgetful"] = Client(), Client(), Client()
    browsers["guest"].cookies[visitors.GUEST_COOKIE] = "guest"
    ann.refresh_from_db()
    key = f"{user_pk_to_url_str(ann)}-{default_token_generator.make_token(ann)}"
    reset = browsers["forgetful"].get(f"/accounts/password/reset/key/{key}/").url

    def at(subject, route=""):
        return subject.get_absolute_url() + route

    def by(name, path, /, **fields):
        return Write(name, path, fields)

    step, last = {"step": 1}, {"step": 25, "category": "chance", "confirm": 1}
    sure, why, admin = {"password": PASSWORD}, {"reason": "Rehearsed"}, "/admin/games/"
    away = Player.objects.create(user=UserFactory(username="Away", is_active=False))
    SignOn.objects.create(user=away.user, subject="away")
    asked = {"name": "Ann", "reason": "Rude", "role": "reviewer", "email": "new@example.org"}
    writes = {
        "start": by("Ann", "/games/", mode="traditional", roll=1),
        "start as a guest": by("guest", "/games/", mode="classic", roll=1),
        "replace": by("Ann", "/games/", mode="classic", replace=solo.uuid, confirm=1),
        "roll": by("Ann", at(entry, "roll/"), **step),
        "hold": by("Ann", at(solo, "hold/"), **step, hold=0),
        "hint": by("Ann", at(solo, "hint/"), **step),
        "ask for a hint": by("Ann", at(solo, "hint/ask/"), **step, board=1, hold=1),
        "keep playing": by("Ann", at(solo), **step, board=1, hold=2),
        "finish a Daily": by("Ann", at(dailies[0], "score/"), **last),
        "finish a Daily as a guest": by("guest", at(dailies[1], "score/"), **last),
        "bank": by("Ann", at(rush, "bank/"), **step, roll=1),
        "pause": by("Ann", at(rush, "pause/")),
        "resume": by("Cy", at(paused, "resume/")),
        "share": by("Ann", at(done, "share/")),
        "unshare": by("Ann", at(shared, "unshare/")),
        "import": by("Ann", "/history/import/", file=an_export),
        "move the own seat": by("Ann", at(table, "own-seat/"), own_seat=1),
        "link a seat": by("Ann", at(table, "seats/2/link/")),
        "claim a seat": by("Bob", at(claim)),
        "claim a seat as a guest": by("guest", at(claim)),
        "start a set": by("Ann", "/practice/sets/", habit="low_faces"),
        "answer": by("Ann", at(exercise), **answer),
        "skip": by("Ann", at(exercise), skip=1),
        "try a mistake": by("Ann", f"/practice/{mistake.pk}/", **a_try, tries=0),
        "challenge the club": by("Bob", "/challenges/", mode="classic", club=club.uuid),
        "challenge from a game": by("Ann", "/challenges/", game=done.uuid, club=club.uuid),
        "enter": by("Bob", at(of_club, "play/"), roll=1),
        "enter in public": by("nobody", at(public, "play/"), roll=1, name="Li"),
        "rematch": by("Di", "/challenges/", rematch=of_club.uuid),
        "rematch as a guest": by("guest", "/challenges/", rematch=public.uuid),
        "close": by("Ann", at(public, "close/")),
        "close in the club": by("Ann", at(of_club, "close/")),
        "make a club": by("Ann", "/clubs/", name="Office"),
        "join": by("Cy", club.invite_path),
        "join a club of one": by("Cy", alone.invite_path),
        "leave": by("Ann", at(club, "leave/")),
        "leave a club empty": by("Ann", at(alone, "leave/")),
        "rename the club": by("Ann", at(club, "rename/"), name="Kin"),
        "renew": by("Ann", at(club, "renew/")),
        "remove": by("Ann", at(club, "remove/"), member="Di"),
        "hand over": by("Ann", at(club, "hand-over/"), member="Bob"),
        "set aside": by("Ann", at(club, "set-aside/"), member="Bob", date=day, **why),
        "put back": by("Ann", at(club, "put-back/"), member="Di", date=day),
        "delete the club": by("Ann", at(club, "delete/")),
        "sign up": by("guest", "/accounts/signup/", username="Eve", **NEW, next=club.invite_path),
        "sign in": by("guest", "/accounts/login/", login="Ann", **sure),
        "accept a guest's games": by("Ann", "/accounts/guest-games/", mine=1, shown=shown),
        "switch player": by("Rae", "/accounts/switch/", player=ann.pk),
        "sign out": by("Ann", "/accounts/logout/"),
        "sign out everywhere": by("Ann", "/accounts/logout/everywhere/"),
        "make a link": by("Ann", "/accounts/link/"),
        "sign in by a link": by("guest", f"/continue/{links[0]}/"),
        "take a guest's link": by("Ann", f"/continue/{links[1]}/"),
        "become the same guest": by("nobody", f"/continue/{links[1]}/"),
        "rename": by("Ann", "/accounts/name/", username="Eve", **sure),
        "change email": by("Ann", "/accounts/email/", email="new@example.org", **sure),
        "leave the boards": by("Ann", "/accounts/listing/", listed=0),
        "change password": by("Ann", "/accounts/password/change/", oldpassword=PASSWORD, **NEW),
        "reset password": by("forgetful", reset, **NEW),
        "delete the account": by("Ann", "/accounts/delete/", **sure),
        "delete a member's account": by("Bob", "/accounts/delete/", **sure),
        "admin: remove": by("Rae", f"{admin}game/{flagged.pk}/remove/", **why),
        "admin: hide": by("Rae", f"{admin}player/{done.player_id}/hide/", **why),
        "admin: unhide": by("Rae", f"{admin}removal/{Removal.objects.get().pk}/undo/", **why),
        "admin: clear": by("Rae", f"{admin}clearance/game/{flagged.pk}/"),
        "admin: clear a player": by("Rae", f"{admin}clearance/player/{flagged.player_id}/"),
        "admin: unclear": by("Rae", f"{admin}clearance/{Clearance.objects.get().pk}/undo/"),
        "admin: add a user": by("Rae", f"{admin}user/add/", username="Eve", **NEW),
        **{
            f"admin: {action}": by("Rae", f"{admin}player/{done.player_id}/{action}/", **asked)
            for action in ("new_name", "email", "role", "deactivate")
        },
        "admin: reactivate": by("Rae", f"{admin}player/{away.pk}/reactivate/"),
        "admin: disconnect": by("Rae", f"{admin}player/{away.pk}/disconnect/"),
        "admin: delete a user": by("Rae", f"{admin}user/{di.pk}/delete/", post="yes"),
        "admin: delete the club": by("Rae", f"{admin}club/{club.pk}/delete/", post="yes"),
        "admin: delete a challenge": by("Rae", f"{admin}challenge/{public.pk}/delete/", post="yes"),
        "admin: delete a group": by("Rae", f"/admin/auth/group/{group.pk}/delete/", post="yes"),
        "admin: see a name": by("Rae", "/admin/names/seen/", name=NewName.objects.first().pk),
        "admin: add a group": by("Rae", "/admin/auth/group/add/", name="Hosts"),
        "admin: edit a group": by("Rae", f"/admin/auth/group/{group.pk}/change/", name="Hosts"),
    }
    return {name: client.cookies for name, client in browsers.items()}, writes
