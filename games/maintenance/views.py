"""The page on which a superuser downloads a fresh backup."""

from django.core.exceptions import PermissionDenied
from django.db import connection
from django.http import FileResponse, HttpRequest
from django.http.response import HttpResponseBase
from django.shortcuts import render

from games.accounts.forms import PasswordCheck
from games.lib import time
from games.maintenance import backups
from games.web.access import get_or_post
from games.web.downloads import long_request
from games.web.errors import problem


@get_or_post
def download_backup(request: HttpRequest) -> HttpResponseBase:
    if not request.user.is_superuser:
        raise PermissionDenied
    if connection.vendor != "sqlite":
        return problem(request, 403, backups.ON_POSTGRESQL)
    form = PasswordCheck(request)
    if form.is_valid():
        try:
            return _fresh_backup(request)
        except backups.BackupFailed as error:
            form.add_error(None, str(error))
    return render(request, "maintenance/backup.html", {"form": form})


@long_request
def _fresh_backup(request: HttpRequest) -> FileResponse:
    name = f"yacht-backup-{time.now():%Y%m%d-%H%M%S}.zip"
    return FileResponse(backups.zipped(), as_attachment=True, filename=name)
