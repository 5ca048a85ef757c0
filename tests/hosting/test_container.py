"""The image, built from the Dockerfile on a base made here, and a root that cannot be written."""

import json
import os
import shutil
import signal
import subprocess
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from tests.isolation import IN_CI, ON_POSTGRES, wait_for_port
from tests.site import FROM_CHECKOUT, ROOT, Site
from tests.visitor import Visitor

pytestmark = pytest.mark.skipif(
    ON_POSTGRES or not IN_CI, reason="needs root and downloads packages, so runs once, with CI=true"
)

PORT = 8000  # the image's own, since a chroot shares this machine's network
TRUSTED = "etc/ssl/certs/ca-certificates.crt"


@pytest.fixture
def buildah(tmp_path):
    """Runs buildah with a store of its own, and without a kernel's containers."""
    store = [f"--root={tmp_path}/store", f"--runroot={tmp_path}/run", "--storage-driver=vfs"]

    def run(*arguments, wait=True):
        command = ["buildah", *store, *map(str, arguments)]
        environment = os.environ | {"BUILDAH_ISOLATION": "chroot"}
        if not wait:
            return subprocess.Popen(command, env=environment, start_new_session=True)
        return subprocess.check_output(command, env=environment, text=True).strip()

    yield run
    shutil.rmtree(tmp_path, ignore_errors=True)  # it holds several copies of a Debian


def make_base(buildah, folder):
    """Makes a small Debian with Python, which trusts the certificates that this machine does."""
    packages = "--include=python3,python3-venv,ca-certificates"
    subprocess.run(["debootstrap", "--variant=minbase", packages, "bookworm", folder], check=True)
    shutil.rmtree(folder / "var/cache/apt/archives")
    shutil.copy(Path("/", TRUSTED), folder / TRUSTED)
    container = buildah("from", "scratch")
    buildah("add", container, folder, "/")
    buildah("config", f"--env=PIP_CERT=/{TRUSTED}", container)
    buildah("commit", "--rm", container, "base")
    shutil.rmtree(folder)


def test_the_image_plays_a_game_as_an_ordinary_user_and_stops_cleanly(buildah, tmp_path):
    make_base(buildah, tmp_path / "debian")
    options = ["--pull-never", "--format=docker", "--build-arg=BASE=localhost/base"]
    buildah("build", *options, "--tag=yacht", ROOT)
    config = json.loads(buildah("inspect", "--type=image", "yacht"))["Docker"]["config"]
    container, [volume] = buildah("from", "--pull-never", "yacht"), config["Volumes"]
    inside = ["run", container, "--"]
    health_check = config["Healthcheck"]["Test"][1:]
    with pytest.raises(subprocess.CalledProcessError):
        buildah(*inside, *health_check)

    running = buildah(*inside, *config["Cmd"], wait=False)
    started = [psutil.Process(running.pid)]
    try:
        wait_for_port(PORT, seconds=120)
        started += started[0].children(recursive=True)
        visitor = while_starting(lambda: Visitor(PORT).sign_up("Ann"))
        assert visitor.record(visitor.play())["status"] == "finished"
        assert {visitor.get(path).status for path in visitor.static_files("/")} == {200}
        assert "Einser" in visitor.get("/rules/", Accept_Language="de").text
        assert "set YACHT_URL" in visitor.get("/", Host="my-server:8000").text
        buildah(*inside, *health_check)
        assert buildah(*inside, "stat", "--format=%U", f"{volume}/yacht.sqlite3") == "yacht"
        server = next(each for each in started if each.name() == "yacht")
        server.send_signal(signal.SIGTERM)
        assert running.wait(60) == 0
    finally:
        for process in started:
            with suppress(psutil.NoSuchProcess):
                process.kill()


def while_starting(request):
    """The port is held, and then let go for a moment, before the site answers on it."""
    for _ in range(3):
        with suppress(OSError):
            return request()
        wait_for_port(PORT, seconds=60)
    return request()


def read_only_but(folder):
    """A command's prefix, under which only this folder can be written."""
    mounts = f"mount --bind {folder} {folder} && mount -o remount,bind,ro / && cd /"
    others = "for each in /tmp /var/tmp /dev/shm; do mount -o remount,bind,ro $each; done"
    return ["unshare", "--mount", "sh", "-c", f'{mounts}; {others} 2>/dev/null; exec "$@"', "sh"]


def test_on_a_read_only_root_the_site_needs_only_its_data_folder(tmp_path):
    (data := tmp_path / "data").mkdir()
    with Site(tmp_path, [*read_only_but(data), *FROM_CHECKOUT]) as site:
        assert site.visitor().sign_up("Ann").play()
        site.environment["YACHT_DATA_DIR"] = str(tmp_path)
        refused = site.run("check", check=False).stderr
        assert refused.startswith(f"Cannot write to the data folder {tmp_path} (Read-only")


def test_compose_publishes_to_its_own_machine_unless_asked():
    assert '"${YACHT_PUBLISH:-127.0.0.1:8000}:8000"' in (ROOT / "compose.yaml").read_text()
