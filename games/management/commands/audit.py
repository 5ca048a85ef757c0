from argparse import ArgumentParser
from typing import Any

from django.core.management.base import CommandError
from tqdm import tqdm

from games.management.base import SiteCommand
from games.models import Game
from games.services.audit import audit_games
from games.services.audit_boards import audit_boards


class Command(SiteCommand):
    help = "Replays every game through the rules and its seed, and reports what differs."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--repair",
            action="store_true",
            help="Rebuild totals, reviews and standings from the log. The log is never changed.",
        )

    def handle(self, *args: Any, repair: bool, verbosity: int, **options: Any) -> None:
        games = Game.objects.all()
        count = games.count()
        audits = tqdm(
            audit_games(games, repair=repair), total=count, unit="game", disable=not verbosity
        )
        faults = [fault for found in audits for fault in found]
        faults += audit_boards(repair=repair)
        for fault in faults:
            self.stdout.write(str(fault))
        left = sum(not fault.repaired for fault in faults)
        summary = (
            f"Games audited: {count:,}. Faults: {len(faults)}. Repaired: {len(faults) - left}."
        )
        if left:
            raise CommandError(summary)
        self.stdout.write(summary)
