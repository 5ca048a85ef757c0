from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand

from config import data_folder, preparation, right_database
from games.maintenance import backups


class Command(BaseCommand):
    help = "Has the data folder serve the configured database from now on, even if that is empty."

    @right_database.trouble_in_a_sentence()
    def handle(self, *args: Any, **options: Any) -> None:
        if file := right_database.sqlite_file():
            right_database.set_aside_stale_log(file)
        right_database.check_version()
        if not right_database.configured_has_people() and backups.keep_for_good():
            self.stdout.write(f"The earlier site's backups stay in {settings.BACKUP_DIR}.")
        backups.forget_outcomes()
        is_new = preparation.upgrade()
        (settings.DATA_DIR / data_folder.RESTORING).unlink(missing_ok=True)
        site = "a new, empty site" if is_new else "the site"
        self.stdout.write(f"This data folder now serves {site} in {right_database.configured()}.")
