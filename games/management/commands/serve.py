import gc
import socket
import tempfile
from argparse import ArgumentParser
from ipaddress import ip_address
from typing import Any

import ifaddr
from django.conf import settings
from django.core.management.base import BaseCommand, CommandError
from django.core.servers.basehttp import get_internal_wsgi_application

from config import data_folder, preparation, right_database
from config.server import Server
from games.maintenance import backups


class Command(BaseCommand):
    help = "Prepares the database and static files, then serves the site."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--bind",
            default="127.0.0.1:8000",
            metavar="HOST:PORT",
            help="Where to listen (default: %(default)s). 0.0.0.0:8000 lets your network in.",
        )

    def handle(self, *args: Any, bind: str, **options: Any) -> None:
        reserved = _listen(bind)  # so that a port in use is reported before anything else
        tempfile.tempdir = str(settings.DATA_DIR)  # the one folder that the site needs to write
        file = right_database.sqlite_file()
        with right_database.trouble_in_a_sentence():
            database_files = file.parent.glob(f"{file.name}*") if file else ()
            data_folder.make_private(settings.DATA_DIR, *database_files, *backups.automatic())
            is_new = preparation.upgrade()
            has_chores = preparation.has_chores()
            preparation.collect_static_files()

        address, port = reserved.getsockname()[:2]
        hosts, host_as_typed = _hosts_reaching(address), bind.strip().rpartition(":")[0]
        settings.ALLOWED_HOSTS += [*hosts, host_as_typed]
        urls = [settings.PUBLIC_URL] if settings.PUBLIC_URL else []
        urls += [f"http://{host}:{port}{settings.FORCE_SCRIPT_NAME or ''}/" for host in hosts]

        def announce() -> None:
            if is_new:
                self.stdout.write("Made a new, empty site.")
            self.stdout.write(f"Yacht Dice is at {' and '.join(urls)}")
            self.stdout.write(f"Its data is in {settings.DATA_DIR}. Ctrl+C stops it.")
            self.stdout.write(_about_backups())
            self.stdout.flush()

        application = get_internal_wsgi_application()
        gc.freeze()  # workers then share what is loaded, and never pause to sweep it
        reserved.close()
        if has_chores:
            preparation.start_chores()
        Server(application, f"{host_as_typed}:{port}", announce, preparation.do_daily_work).run()


def _about_backups() -> str:
    if not right_database.sqlite_file():
        return "It makes no backups on PostgreSQL: run pg_dump, and keep the secret key with that."
    if not settings.BACKUP_DAYS:
        return "It makes no daily backups, since YACHT_BACKUP_DAYS is 0."
    return f"It backs itself up every day, into {settings.BACKUP_DIR}."


def _listen(bind: str) -> socket.socket:
    host, _, port = bind.strip().rpartition(":")
    if not host or not port.isdecimal() or int(port) > 65535:
        raise CommandError(f"--bind takes HOST:PORT, such as 127.0.0.1:8000, not {bind!r}.")
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host.strip("[]"), int(port)), family=family)
    except OSError as error:
        cause = str(error.strerror).partition(" (")[0].lower()
        raise CommandError(
            f"Cannot listen on {bind} ({cause}): choose another with --bind HOST:PORT, "
            "or BIND=HOST:PORT under make."
        ) from None


def _hosts_reaching(address: str) -> list[str]:
    if not ip_address(address).is_unspecified:
        return [f"[{address}]" if ":" in address else address]
    own = [each for adapter in ifaddr.get_adapters() for each in adapter.ips]
    if ":" in address:
        return [f"[{each.ip[0]}]" for each in own if each.is_IPv6]
    return [str(each.ip) for each in own if each.is_IPv4]
