from django.contrib.auth.management.commands import createsuperuser

from games.management.base import SiteCommand


class Command(SiteCommand, createsuperuser.Command):
    """Django's own, which is often the first command that a new host runs."""
