from typing import Any

from games.maintenance.chores import clean_up
from games.management.base import SiteCommand


class Command(SiteCommand):
    help = (
        "Clears expired sessions and counts, and guests who have not visited for a year. "
        "`yacht serve` does this daily by itself."
    )

    def handle(self, *args: Any, **options: Any) -> None:
        self.stdout.write(f"Expired sessions cleared. Guests removed: {clean_up():,}.")
