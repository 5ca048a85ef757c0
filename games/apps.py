from functools import partial

from django.apps import AppConfig
from django.core import checks
from django.utils.translation import gettext

from games.checks import check_settings, check_sql_models
from games.lib.formatting import dated
from games.rules.translation import install


class GamesConfig(AppConfig):
    name = "games"
    verbose_name = "Yacht Dice"

    def ready(self) -> None:
        install(gettext, partial(dated, form="j F Y"))
        checks.register(check_settings)
        checks.register(check_sql_models, checks.Tags.models)
