from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError

from games.catalogues import files
from games.catalogues.messages import all_messages


class Command(BaseCommand):
    help = "In a clone, brings each language's catalogue up to date with the code and compiles it."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--check", action="store_true", help="Only list what is wrong.")

    def handle(self, *args: Any, check: bool, **options: Any) -> None:
        if not (settings.BASE_DIR / "pyproject.toml").exists():
            raise CommandError("This command works only in a clone of the repository.")
        messages = all_messages()
        faults: list[str] = []
        for language, _name in settings.LANGUAGES:
            if language != settings.LANGUAGE_CODE:
                if not check:
                    files.update(language, messages)
                faults += files.faults(language, messages)
        if faults:
            advice = "Mend these in games/locale, then run `yacht translations`."
            raise CommandError("\n".join([advice, *faults]))
        self.stdout.write(f"Each language has all {len(messages):,} messages.")
