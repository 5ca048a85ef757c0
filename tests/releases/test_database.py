"""What a release stored opens whole in today's code."""

import json
import os
import re
import subprocess
import sys

import pytest

from tests import postgres
from tests.isolation import ON_POSTGRES, without_site_settings
from tests.releases.record import releases
from tests.site import ROOT


def upgraded(release, known, data_folder):
    environment = without_site_settings(os.environ) | {
        **known.get("settings", {}),
        "DJANGO_SETTINGS_MODULE": "config.settings",
        "YACHT_DATA_DIR": str(data_folder),
        "YACHT_SECRET_KEY": known["secret_key"],
        "DATABASE_URL": postgres.shared().new_database() if ON_POSTGRES else "",
    }
    command = [sys.executable, "-m", "tests.releases.upgrade", release]
    done = subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def differences(then, now, path=""):
    """New keys are allowed, and so are a float's last digits, which vary with the processor."""
    if isinstance(then, dict) and isinstance(now, dict):
        for key, value in then.items():
            yield from differences(value, now.get(key, "missing"), f"{path}/{key}")
    elif isinstance(then, list) and isinstance(now, list) and len(then) == len(now):
        for place, pair in enumerate(zip(then, now, strict=True)):
            yield from differences(*pair, f"{path}/{place}")
    elif re.fullmatch(r".*/\d+/\d+ -?\d+\.\d+", f"{path} {then}") and isinstance(then, str):
        if abs(int(now) - float(then)) > 0.5:  # a CSV's cell, which has been whole since 2.0.0
            yield f"{path} was {then}, and is {now}"
    elif now != (pytest.approx(then, abs=1e-6) if isinstance(then, float) else then):
        yield f"{path} was {then!r}, and is {now!r}"


def check_visitors_are_known(known, shown_then, report):
    def player(name):
        games = [game["id"] for game in shown_then[f"{name}: export"]["games"]]
        assert games
        return {"account": None if name == "guest" else name, "games": games}

    assert report["accounts"] == {
        name: None if name == "guest" else name for name in known["cookies"]
    }
    for name in known.get("links", ()):
        assert report["links"][name] == {"live": player(name), "linked": player(name), "used": 404}
    for way_in in ("sign_ons", "reset_links", "kept"):
        for name in known.get(way_in, ()):
            assert report[way_in][name] == player(name)
    for name, look in known.get("looks", {}).items():
        assert report["looks"][name] == look
    if "signed_out" in known:
        assert report["signed_out"] is None
    assert set(report["day_29"]) - set(report["day_31"]) == set(known.get("sign_ons", ()))
    if "newcomer" in known:
        assert report["newcomer"] == "Noor"


def check_forms_are_not_carried_out_again(known, report):
    for name, form in known.get("forms", {}).items():
        if name == "sign-up":  # its reply was cached under another key, so the name is now taken
            assert report["forms"][name]["status"] == 200
        else:
            assert report["forms"][name] == form["reply"], name
        assert report["new_challenges"] == 0


# One test, since each process that ran a part of it would upgrade the database again.
@pytest.mark.parametrize("release", releases(), ids=lambda folder: folder.name)
@pytest.mark.slow
def test_a_releases_database_migrates_shows_the_same_and_can_be_played_on(release, tmp_path):
    known = json.loads((release / "visitors.json").read_text())
    report = upgraded(release, known, tmp_path)
    dump = (release / "database.sql").read_text("utf-8")
    assert report["vendor"] == ("postgresql" if ON_POSTGRES else "sqlite")
    assert report["faults"] == []
    shown_then = json.loads((release / "shown.json").read_text())
    assert list(differences(shown_then, report["shown"])) == []
    check_visitors_are_known(known, shown_then, report)
    check_forms_are_not_carried_out_again(known, report)

    assert report["played"]
    for game in report["played"]:
        before, after = game["before"], game["after"]
        assert (before["status"], after["status"]) == ("playing", "finished")
        *turns, in_hand = before["turns"]
        assert after["turns"][: len(turns)] == turns
        *rolls, next_roll = after["turns"][len(turns)]["rolls"]
        assert rolls == in_hand["rolls"]
        assert next_roll["held"] == before["held"] != []
    assert report["new_game"]["seats"] == ["Zoë"]
    assert report["chore_steps"] >= report["unweighed"]
    assert report["unweighed"]
    assert report["had_unchecked_games"] is ('"feats"' not in dump)  # the start does not wait
    counted = [
        game for game in report["games"] if game["status"] == "finished" and not game["coached"]
    ]
    first = min(counted, key=lambda game: game["ended_at"])
    assert (report["trophies"][0]["key"], report["trophies"][0]["game"]) == (
        "first_game",
        first["id"],
    )
    assert report["faults_after_play"] == []


@pytest.mark.parametrize(
    ("now", "count"),
    [
        ({"luck": 1.5000000001, "totals": [7], "seed": None, "new": 1}, 0),
        ({"luck": 1.51, "totals": [8], "seed": None}, 2),
        ({"luck": 1.5, "totals": [7, 0]}, 2),
    ],
)
def test_only_new_keys_and_last_digits_may_differ(now, count):
    assert len(list(differences({"luck": 1.5, "totals": [7], "seed": None}, now))) == count
