import os

import django

from config.bodies import Application
from games.solver import prepare_tables

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")

django.setup(set_prefix=False)
application = Application()
prepare_tables()  # before the first request, so that no move ever waits for them
