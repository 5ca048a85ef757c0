from typing import Any

from django.core.management import call_command

from games.management.base import SiteCommand
from games.services import challenges
from games.services.players import delete_expired_guests


class Command(SiteCommand):
    help = "Clears expired sessions, and guests who have not visited for a year."

    def handle(self, *args: Any, **options: Any) -> None:
        call_command("clearsessions")
        self.stdout.write(f"Expired sessions cleared. Guests removed: {delete_expired_guests():,}.")
        challenges.delete_deserted()
