import os
from argparse import ArgumentParser
from contextlib import suppress
from typing import Any

from games.maintenance import chores
from games.management.base import SiteCommand


class Command(SiteCommand):
    help = "Does the work that an upgrade left for later. `yacht serve` starts this by itself."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--parent", type=int, metavar="PID", help="Stop once this parent process has gone."
        )

    def handle(self, *args: Any, parent: int | None, **options: Any) -> None:
        waiting = chores.waiting()
        if not waiting:
            self.stdout.write("There is nothing to do.")
        with suppress(KeyboardInterrupt):  # the next run carries on
            for chore in waiting:
                done = 0
                for _ in chore.steps():
                    done += 1
                    if parent and os.getppid() != parent:
                        return
                self.stdout.write(f"{chore.label}: {done:,}.")
