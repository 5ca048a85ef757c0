from typing import Any

from django.contrib.auth.management.commands import createsuperuser

from games.accounts.services import add_missing_players
from games.lib import names
from games.management.base import SiteCommand
from games.models import User


class Command(SiteCommand, createsuperuser.Command):
    """Django's `createsuperuser`, with this site's rules for names."""

    def handle(self, *args: Any, **options: Any) -> None:
        super().handle(*args, **options)
        add_missing_players()

    def _validate_username(self, username: str, verbose_field_name: str, database: str) -> str:
        return User.objects.why_refused(names.tidy(username), by_admin=True) or ""
