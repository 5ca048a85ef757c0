from argparse import ArgumentParser
from itertools import chain
from random import Random
from typing import Any
from urllib.parse import urljoin

from django.conf import settings
from django.core.management.base import CommandError
from django.urls import reverse
from tqdm import tqdm

from games.maintenance import demo
from games.management.base import SiteCommand, add_noinput, agrees

_PLAYERS, _GAMES, _YEAR = 25, 40, 240
_NO_LINK = (
    "There is nobody to link to. It takes the improving player that `yacht demo` adds, with no "
    "password of their own, on a site where YACHT_PASSWORDS is on."
)


def _address(path: str) -> str:
    return urljoin(settings.PUBLIC_URL, path) if settings.PUBLIC_URL else f"{path} on the site."


class Command(SiteCommand):
    help = "Fills the site with demo players and their games, or takes them away again."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--players", type=int, default=_PLAYERS, help="Default: %(default)s.")
        parser.add_argument(
            "--games", type=int, default=_GAMES, help="For each. Default: %(default)s."
        )
        parser.add_argument(
            "--year",
            type=int,
            metavar="GAMES",
            help="For one more player, who improves over a year. "
            f"Default: {_YEAR}, or none if --players or --games is changed.",
        )
        parser.add_argument(
            "--days", type=int, default=21, help="Back from now. Default: %(default)s."
        )
        parser.add_argument(
            "--remove", action="store_true", help="Delete the demo players that nobody plays as."
        )
        parser.add_argument(
            "--link", action="store_true", help="Print a new link to the improving player."
        )
        add_noinput(parser, "Do not ask, even on a site with real players.")

    def handle(self, *args: Any, players: int, games: int, days: int, **options: Any) -> None:
        if options["remove"]:
            self._remove()
            return
        if options["link"]:
            if not self._offer_link():
                raise CommandError(_NO_LINK)
            return
        if min(players, games, days) < 1:
            raise CommandError("--players, --games and --days each take a number from 1 up.")
        year = options["year"]
        if year is None:
            year = _YEAR if (players, games) == (_PLAYERS, _GAMES) else 0
        if year < 0:
            raise CommandError("--year takes a number of games, from 0 up.")
        if options["interactive"] and demo.has_real_players() and not self._agreed():
            raise CommandError("Nothing was added. --noinput adds demo players without asking.")
        filling = demo.fill(players, games, days, Random())
        improving = demo.improve_over_a_year(year, Random()) if year else ()
        total = players * games + year
        is_quiet = None if options["verbosity"] else True  # None draws on a terminal alone
        progress = tqdm(chain(filling, improving), total=total, unit="game", disable=is_quiet)
        owners = [game.player for game in progress]
        self.stdout.write(
            f"Added {players + bool(year):,} demo players and {len(owners):,} games. "
            "`yacht demo --remove` takes them away."
        )
        if year and not self._offer_link():
            self.stdout.write(
                f"{owners[-1]} improves over a year. No link can sign in as them while "
                "YACHT_PASSWORDS is off."
            )
        if club := demo.club():
            self.stdout.write(f"To join their club, open {_address(club.invite_path)}")

    def _offer_link(self) -> bool:
        if player := demo.improving_player():
            self.stdout.write(
                f"{player} improves over a year. To see their Stats, open "
                f"{_address(demo.link_to(player) + '?next=' + reverse('stats'))}\n"
                "That link works once, for ten minutes. `yacht demo --link` makes another."
            )
        return player is not None

    def _remove(self) -> None:
        removed = demo.remove()
        self.stdout.write(f"Demo players removed, with their games: {removed.players:,}.")
        for player in removed.kept_players:
            self.stdout.write(f"Kept {player}, whom someone uses. The admin can delete them.")
        if removed.kept_club:
            self.stdout.write(f"Kept {removed.kept_club}, which has real players' challenges.")

    def _agreed(self) -> bool:
        self.stdout.write("This site has real players, who would see demo ones on leaderboards.")
        return agrees(self, "Add them anyway?")
