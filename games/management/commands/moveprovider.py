from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management.base import CommandError

from games.accounts.services import move_sign_ons
from games.management.base import SiteCommand
from games.models import SignOn
from games.rules import Refusal


class Command(SiteCommand):
    help = "Reconnects accounts to a provider of single sign-on that has moved to YACHT_OIDC_URL."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("old", help="the provider's earlier issuer")

    def handle(self, *args: Any, old: str, **options: Any) -> None:
        if not settings.OIDC or settings.OIDC["issuer"] == old.rstrip("/"):
            raise CommandError("First set YACHT_OIDC_URL to the provider's new address.")
        from games.accounts import oidc  # only now, since it needs the extra

        try:
            new = oidc.issuer()
        except Refusal:
            raise CommandError("Nothing was changed.") from None  # the log has just said why
        moved, clashes = move_sign_ons(old, new)
        if not (moved or clashes):
            known = ", ".join(sorted(set(SignOn.objects.values_list("issuer", flat=True))))
            raise CommandError(f"No account is connected to {old}. In use: {known or 'none'}.")
        self.stdout.write(f"Accounts moved to {new}: {moved:,}.")
        if clashes:
            pairs = ", ".join(f"{earlier} (now {later})" for earlier, later in clashes)
            raise CommandError(
                f"Not moved, since they have another account at the new address: {pairs}. "
                "Delete or disconnect each newer account in the admin, and run this again."
            )
