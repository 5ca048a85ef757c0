from django.apps import AppConfig
from django.core import checks

from games.checks import check_settings


class GamesConfig(AppConfig):
    name = "games"
    verbose_name = "Yacht Dice"

    def ready(self) -> None:
        checks.register(check_settings)
