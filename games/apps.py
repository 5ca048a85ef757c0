from django.apps import AppConfig
from django.core import checks

from games.checks import check_settings, check_sql_models


class GamesConfig(AppConfig):
    name = "games"
    verbose_name = "Yacht Dice"

    def ready(self) -> None:
        checks.register(check_settings)
        checks.register(check_sql_models, checks.Tags.models)
