"""What the site stores about a player besides their games, for `export.json`."""

from typing import Any

from django.db.models import F

from games.lib.formatting import instant
from games.models import Challenge, Exercise, Identity, Membership, Mistake, Repeat, SignOn, User


def personal_data(who: Identity) -> dict[str, Any]:
    made = Challenge.objects.filter(**who.lookup("maker__")).order_by("pk")
    return {
        "account": _account(who),
        "challenges_made": [
            {"id": str(uuid), "name": name or None}
            for uuid, name in made.values_list("uuid", "maker_name")
        ],
        "practice": _practice(who),
    }


def _account(who: Identity) -> dict[str, Any] | None:
    if not (user := User.objects.filter(pk=who.user_id or 0).first()):
        return None
    memberships = Membership.objects.filter(player__user=user).select_related("club")
    return {
        "username": user.username,
        "email": user.email or None,
        "joined_at": instant(user.date_joined),
        "sign_on": SignOn.objects.filter(user=user).values("issuer", "subject").first(),
        "clubs": [
            {"name": each.club.name, "joined_at": instant(each.joined_at), "host": each.is_host}
            for each in memberships.order_by("pk")
        ],
    }


def _practice(who: Identity) -> dict[str, Any]:
    tried = Mistake.objects.filter(tries__gt=0, **who.lookup("game__player__")).order_by("pk")
    dealt = Exercise.objects.filter(**who.lookup("practice_set__player__")).order_by("pk")
    due = Repeat.objects.filter(**who.lookup("player__")).order_by("pk")
    answer = ("number", "scene", "habit", "skipped", "category", "hold", "cost")
    return {
        "mistakes": [
            {"game": str(game), "decision": decision, "tries": tries, "solved_at": instant(solved)}
            for game, decision, tries, solved in tried.values_list(
                "game__uuid", "decision", "tries", "solved_at"
            )
        ],
        "exercises": [
            each | {"set": str(each["set"])}
            for each in map(dict, dealt.values(*answer, set=F("practice_set__uuid")))
        ],
        "repeats": [
            {"scene": each.scene, "habit": each.habit, "due_at": instant(each.due_at)}
            for each in due
        ],
    }
