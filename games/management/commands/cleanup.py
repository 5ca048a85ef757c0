from typing import Any

from django.core.management import call_command
from django.core.management.base import BaseCommand

from games.services.players import delete_expired_guests


class Command(BaseCommand):
    help = "Clears expired sessions, and guests who have not visited for a year."

    def handle(self, *args: Any, **options: Any) -> None:
        call_command("clearsessions")
        self.stdout.write(f"Expired sessions cleared. Guests removed: {delete_expired_guests():,}.")
