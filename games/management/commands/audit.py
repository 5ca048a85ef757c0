from argparse import ArgumentParser
from typing import Any

from django.core.management.base import CommandError
from tqdm import tqdm

from games.maintenance import backups, health
from games.maintenance.audit import run_audit
from games.management.base import SiteCommand
from games.models import Game


class Command(SiteCommand):
    help = "Replays every game through the rules and its seed, and reports what differs."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--repair",
            action="store_true",
            help="Rebuild totals, reviews, practice and leaderboards, but never the log.",
        )

    def handle(self, *args: Any, repair: bool, verbosity: int, **options: Any) -> None:
        backups.check_live_database()
        # With None, tqdm draws only on a terminal.
        with tqdm(
            total=Game.objects.count(), unit="game", disable=None if verbosity else True
        ) as bar:
            report = run_audit(repair=repair, after_each_game=bar.update)
        for fault in report.faults:
            self.stdout.write(str(fault))
        health.note_audit(len(report.faults) - report.repaired)
        summary = f"{report.summary} Repaired: {report.repaired}."
        if report.repaired < len(report.faults):
            raise CommandError(summary)
        self.stdout.write(summary)
