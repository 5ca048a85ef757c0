import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from http.client import HTTPException
from random import Random

import psutil
import pytest

from tests.isolation import ON_POSTGRES
from tests.site import Site
from tests.visitor import Visitor, whole_game

sqlite_only = pytest.mark.skipif(ON_POSTGRES, reason="runs on SQLite")


def test_thirty_two_clients_play_at_once_without_an_error(site):
    modes = ["classic", "traditional", "daily", "classic"] * 8
    earlier = site.log
    with ThreadPoolExecutor(32) as pool:
        games = list(pool.map(lambda mode: site.visitor().play(mode), modes))
    assert len(set(games)) == 32
    assert "ERROR" not in site.log.removeprefix(earlier)


@pytest.mark.smoke
def test_sixteen_identical_moves_make_one(site):
    visitor, barrier = site.visitor(), threading.Barrier(16)
    game = visitor.start()
    tabs = [Visitor(site.port, visitor.cookies) for _ in range(16)]

    def race(tab, move):
        barrier.wait()
        return tab.move(game, *move).status

    with ThreadPoolExecutor(16) as pool:
        for move in whole_game()[:8]:
            assert sorted(pool.map(race, tabs, [move] * 16)) == [200] + [409] * 15
    assert visitor.record(game)["step"] == 8


def test_every_answered_move_survives_twenty_kills(site):
    visitors, answered, random = [site.visitor() for _ in range(4)], {}, Random(0)
    moving = threading.Event()

    def play_until_killed(visitor):
        with suppress(OSError, HTTPException):
            for _ in range(50):
                game = visitor.start("daily")
                for move in whole_game("daily")[visitor.record(game)["step"] :]:
                    assert visitor.move(game, *move).status == 200
                    answered[game] = (visitor, move[1]["step"] + 1)
                    moving.set()

    for kill in range(20):
        moving.clear()
        with ThreadPoolExecutor(4) as pool:
            playing = pool.map(play_until_killed, visitors)
            assert moving.wait(60)
            time.sleep(random.uniform(0.05, 0.4))
            with site.killed(workers_only=kill % 5 != 0):
                list(playing)
        for game, (visitor, step) in answered.items():
            visitor.connection.close()
            stored = visitor.record(game)["step"]
            assert stored in (step, step + 1)  # one more, if it was killed before it could answer
            answered[game] = (visitor, stored)
    assert "Faults: 0" in site.run("audit").stdout


@sqlite_only
@pytest.mark.skipif(sys.platform != "linux", reason="limits another process's file size")
def test_a_full_disk_is_a_sentence_and_the_game_goes_on(site):
    visitor = site.visitor()
    game = visitor.start()

    def allow_files_up_to(size):
        for worker in psutil.Process(site.process.pid).children():
            worker.rlimit(psutil.RLIMIT_FSIZE, (size, psutil.RLIM_INFINITY))

    allow_files_up_to(0)
    refused = visitor.move(game, "roll/", {"step": 0})
    allow_files_up_to(psutil.RLIM_INFINITY)
    assert refused.status == 503
    assert "its database" in refused.text
    assert visitor.move(game, "roll/", {"step": 0}).status == 200


@sqlite_only
def test_a_backup_of_a_live_site_restores_with_its_sign_ins(site, tmp_path):
    visitor, done = site.visitor().sign_up("Ann"), threading.Event()
    game = visitor.play()

    def keep_playing():
        for _ in range(200):
            if not done.is_set():
                site.visitor().play()

    with ThreadPoolExecutor(1) as pool:
        playing = pool.submit(keep_playing)
        site.run("backup", tmp_path / "data")
        done.set()
        playing.result()
    assert "already holds" in site.run("backup", tmp_path / "data", check=False).stderr

    with Site(tmp_path) as restored:
        assert Visitor(restored.port, visitor.cookies).record(game) == visitor.record(game)
        assert "Faults: 0" in restored.run("audit").stdout
