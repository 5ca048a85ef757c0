import os

import django

from config.bodies import Application
from games.solver import prepare_values

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")

django.setup(set_prefix=False)
application = Application()
# Once it has freed a block this large, glibc reuses the solver's arrays' memory. Otherwise it asks
# the kernel again for each, which takes a third of the time that the tables need.
bytes(4 << 20)
prepare_values()  # before the first request, so that no move ever waits for them
