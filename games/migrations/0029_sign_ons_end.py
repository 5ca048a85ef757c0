"""Gives each sign-in that came through the provider 30 days from the upgrade."""

from datetime import timedelta
from typing import Any

from django.contrib.sessions.backends.db import SessionStore
from django.db import migrations, models
from django.utils import timezone


def start_the_30_days(apps: Any, schema_editor: Any) -> None:
    now, store = timezone.now(), SessionStore()
    ends_at = now + timedelta(days=30)
    sign_ons = apps.get_model("games", "SignOn").objects
    if not sign_ons.exists():
        return
    # An account with no password can only have come that way, even if a link then carried it.
    only_way = sign_ons.filter(user__password__startswith="!").values_list("user_id", flat=True)
    links = apps.get_model("games", "DeviceLink").objects.filter(player__user__in=only_way)
    links.update(sign_in_ends_at=ends_at.timestamp())
    ids = set(map(str, only_way))
    for session in apps.get_model("sessions", "Session").objects.filter(expire_date__gt=now):
        data = store.decode(session.session_data)
        if "proved_at" in data or data.get("_auth_user_id") in ids:
            session.session_data = store.encode(data | {"ends_at": ends_at.timestamp()})
            session.expire_date = min(session.expire_date, ends_at)
            session.save()


class Migration(migrations.Migration):
    dependencies = [("games", "0028_blank_log_of_the_deleted"), ("sessions", "0001_initial")]

    operations = [
        migrations.AddField(
            model_name="devicelink",
            name="sign_in_ends_at",
            field=models.FloatField(help_text="Its maker's, as a timestamp.", null=True),
        ),
        migrations.RunPython(start_the_30_days, migrations.RunPython.noop),
    ]
