"""Whether the site is well, from what its backups, checks and audits last found."""

import shutil
from datetime import datetime, timedelta
from importlib.metadata import version
from typing import NamedTuple

from django.conf import settings
from django.core.cache import cache
from django.db import connection
from django.template.defaultfilters import filesizeformat
from django.utils.formats import localize

from games.lib import time
from games.lib.files import LAST_BACKUP, LAST_CHECK
from games.lib.write_queue import unless_busy
from games.maintenance import backups, chores
from games.models import User

LEAST_FREE = 200 * 2**20  # bytes
# The site asks every hour whether the day's backup is due, and a backup takes a while.
_GRACE = timedelta(hours=2)
_STALE = timedelta(days=1) + _GRACE
_AUDIT = "last-audit"  # in the database, which instances share and a restore takes back


class Finding(NamedTuple):
    sentence: str
    is_trouble: bool = False
    detail: str = ""  # for the host alone, since it may name the server's folders


class Health(NamedTuple):
    troubles: list[Finding]
    facts: list[Finding]
    backs_up: bool
    can_download: bool


def health(damage: str = "") -> Health:
    """Sums the site up. Given the damage that a page has just met, it leaves the database alone."""
    on_sqlite = connection.vendor == "sqlite"
    backs_up = on_sqlite and bool(settings.BACKUP_DAYS)
    findings = [Finding(f"Version {version('yacht-dice')}."), _disk()]
    if damage:
        findings.append(_damaged(damage))
    else:
        findings += [*_backup(backs_up), *_checks(on_sqlite, backs_up), _background_work()]
    troubles = [each for each in findings if each.is_trouble]
    facts = [each for each in findings if not each.is_trouble]
    return Health(troubles, facts, backs_up, on_sqlite and not damage)


def note_audit(faults_left: int) -> None:
    with unless_busy():
        cache.set(_AUDIT, (time.now(), faults_left), timeout=None)


def _backup(backs_up: bool) -> list[Finding]:
    if connection.vendor != "sqlite":
        return [Finding("On PostgreSQL, backups are up to the host.")]
    made = backups.latest_time()
    sentence = f"Last good backup: {localize(made)}." if made else "No daily backup yet."
    if not backs_up:
        return [Finding("Daily backups are off."), *([Finding(sentence)] if made else [])]
    if (tried := backups.last(LAST_BACKUP)) and tried.fault:
        check = backups.last(LAST_CHECK)
        cause = "" if check and check.fault else tried.fault  # damage has a line of its own
        return [Finding("The daily backup failed.", True, cause), Finding(sentence)]
    if _is_overdue(made):
        advice = "`yacht serve` makes one each day. Check its log."
        return [Finding("The daily backup is overdue.", True, advice), Finding(sentence)]
    return [Finding(sentence)]


def _checks(on_sqlite: bool, backs_up: bool) -> list[Finding]:
    findings, check = [], backups.last(LAST_CHECK) if on_sqlite else None
    audited_at, faults = cache.get(_AUDIT, (None, 0))
    if faults:
        sentence = f"The audit of {localize(audited_at)} left faults: {faults:,}."
        findings.append(Finding(sentence, True, "Run `yacht audit --repair`."))
    if check and check.fault:
        return [_damaged(check.fault), *findings]
    passed = [check and check.at, None if faults else audited_at]
    if latest := max(filter(None, passed), default=None):
        findings.append(Finding(f"Data checked: {localize(latest)}."))
    elif not faults:
        findings.append(Finding("No check of the data on record."))
    if on_sqlite and not backs_up and _is_overdue(latest):  # otherwise each backup checks it
        findings.append(Finding("The daily check of the data is overdue.", True))
    return findings


def _damaged(cause: str) -> Finding:
    advice = f"Stop the site, and {backups.how_to_restore()}"
    return Finding(f"The database is damaged ({cause}).", True, advice)


def _is_overdue(last_done: datetime | None) -> bool:
    if last_done:
        return time.now() - last_done > _STALE
    return User.objects.filter(date_joined__lt=time.now() - _GRACE).exists()


def _disk() -> Finding:
    free = shutil.disk_usage(settings.DATA_DIR).free
    if free < LEAST_FREE:
        return Finding(f"The disk is nearly full: {filesizeformat(free)} free.", True)
    return Finding(f"{filesizeformat(free)} free.")


def _background_work() -> Finding:
    jobs = len(chores.waiting())
    return Finding(f"Background jobs left: {jobs}." if jobs else "No background work left.")
