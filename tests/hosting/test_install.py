import subprocess
import sys

import pytest

from tests.isolation import IN_CI, ON_POSTGRES
from tests.site import ROOT, Site

pytestmark = pytest.mark.skipif(
    ON_POSTGRES or not IN_CI, reason="downloads packages, so runs once, with CI=true"
)


def built_wheel(folder):
    subprocess.run([sys.executable, "-m", "build", "--outdir", folder, ROOT], check=True)
    [wheel] = folder.glob("*.whl")
    return wheel


def git_url(folder):
    return f"git+{ROOT.as_uri()}"


@pytest.mark.parametrize("source", [built_wheel, git_url])
def test_installed_outside_the_checkout_it_runs_the_whole_site(tmp_path, source):
    programs = tmp_path / "venv/bin"
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", programs.parent], check=True)
    install = [sys.executable, "-m", "pip", "--python", programs / "python", "install", "--quiet"]
    install += ["--no-compile", "--constraint", ROOT / "constraints.txt"]
    subprocess.run([*install, source(tmp_path)], check=True)

    with Site(tmp_path / "site", [programs / "yacht"]) as site:
        visitor = site.visitor().sign_up("Ann")
        game = visitor.play("daily")
        site.run("shell", "-c", "User.objects.update(is_staff=True, is_superuser=True)")
        pages = ["/", f"{game}review/", "/stats/", "/daily/", "/accounts/password/change/"]
        for page in [*pages, "/admin/games/dailyboard/1/change/"]:
            assert {visitor.get(path).status for path in [page, *visitor.static_files(page)]} == {
                200
            }
        assert "/static/games/yacht." in visitor.get("/accounts/password/change/").text
