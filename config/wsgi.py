import os

from django.core.wsgi import get_wsgi_application

from games.solver import prepare_tables

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")

application = get_wsgi_application()
prepare_tables()  # before the first request, so that no move ever waits for them
