import sys
from argparse import ArgumentParser
from random import Random
from typing import Any

from django.core.management.base import CommandError
from tqdm import tqdm

from games.management.base import SiteCommand
from games.services import demo


class Command(SiteCommand):
    help = "Fills the site with demo players and their games, or takes them away again."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--players", type=int, default=25, help="Default: %(default)s.")
        parser.add_argument("--games", type=int, default=40, help="For each. Default: %(default)s.")
        parser.add_argument(
            "--days", type=int, default=21, help="Back from now. Default: %(default)s."
        )
        parser.add_argument("--remove", action="store_true", help="Delete every demo player.")
        parser.add_argument(
            "--noinput",
            "--no-input",
            action="store_false",
            dest="interactive",
            help="Do not ask, even on a site with real players.",
        )

    def handle(self, *args: Any, players: int, games: int, days: int, **options: Any) -> None:
        if options["remove"]:
            self.stdout.write(f"Demo players removed, with their games: {demo.remove():,}.")
            return
        if min(players, games, days) < 1:
            raise CommandError("--players, --games and --days each take a number from 1 up.")
        if options["interactive"] and demo.has_real_players() and not self._agreed():
            raise CommandError("Nothing was added. --noinput adds demo players without asking.")
        filling = demo.fill(players, games, days, Random())
        progress = tqdm(
            filling, total=players * games, unit="game", disable=not options["verbosity"]
        )
        added = sum(1 for _ in progress)
        self.stdout.write(
            f"Added {players:,} demo players and {added:,} games. "
            "`yacht demo --remove` takes them away."
        )
        if club := demo.club():
            self.stdout.write(f"To join their club, open {club.invite_path} on the site.")

    def _agreed(self) -> bool:
        self.stdout.write("This site has real players, who would see demo ones on the boards.")
        self.stdout.write("Add them anyway? [y/N] ", ending="")
        self.stdout.flush()
        return sys.stdin.readline().strip().lower() in ("y", "yes")
