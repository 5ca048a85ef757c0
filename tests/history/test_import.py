"""Import: what arrives, what is left out, and what an imported game never counts for."""

import json
from datetime import timedelta
from pathlib import Path
from random import Random
from unittest.mock import patch
from uuid import uuid4

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from games import moves
from games.accounts.deletion import delete_account
from games.accounts.merge import merge_into_account
from games.challenges import services as challenges
from games.core import counting
from games.core.log import state_of
from games.history import imports, services
from games.lib import time
from games.maintenance import chores
from games.maintenance.audit import run_audit
from games.models import DailyBoard, Evidence, Game, Import, ImportBatch, PeriodTotal, Standing
from games.moderation import attempts, evidence
from games.rules import CLASSIC, MODES, Action, Kind, seated
from games.web import limits
from tests.factories import UserFactory, abandon, finished, identity, play_on, start
from tests.strategies import NOON, ROLL, at_random, best

pytestmark = pytest.mark.usefixtures("clock")
PAGE = "/history/import/"
RELEASES = sorted(Path(__file__).parent.parent.glob("releases/*/shown.json"))


def export_of(client):
    return json.loads(b"".join(client.get("/history/export.json").streaming_content))


def send(client, export, **fields):
    data = export if isinstance(export, bytes) else json.dumps(export).encode()
    return client.post(PAGE, {"file": SimpleUploadedFile("a.json", data), **fields}, follow=True)


def outcomes(client, export):
    user = send(client, export).context["user"]
    list(services.finish_imports())
    return Import.objects.get(user=user).outcomes


def many(export, count):
    return export | {
        "games": [export["games"][0] | {"original": str(uuid4())} for _ in range(count)]
    }


@pytest.fixture
def as_bob(bob, client_of):
    return client_of(bob)


@pytest.fixture
def one_game(ann, as_ann):
    finished(ann)
    return export_of(as_ann)


@pytest.fixture
def todays_daily(ann, as_ann):
    """From a site that is not this one."""
    finished(ann, "daily", best)
    export = export_of(as_ann)
    delete_account(ann)
    DailyBoard.objects.all().delete()
    return export


def play_a_bit_of_everything(ann, bob, clock):
    choose = at_random(Random(1))
    challenge = challenges.on_fresh_dice(identity(bob), MODES["classic"])
    play_on(challenges.enter(identity(ann), challenge), choose)
    for _ in range(8):
        clock.shift(timedelta(days=1, microseconds=1234))
        finished(ann, "daily", best)
    finished(ann, "daily", choose)
    abandon(start(ann, "daily", day=time.today() - timedelta(days=20), roll=True))
    finished(ann, "two_player", choose, names=["Bob", "Ann"])
    finished(ann, "two_player", choose, names=["Ann", "<b>Cy</b>"], own_seat="none")
    finished(ann, seated(CLASSIC, 3), choose, own_seat=2)
    coached = start(ann, "traditional", roll=True)
    moves.act(coached, Action(Kind.HINT))
    play_on(coached, best)
    abandon(play_on(start(ann), choose, turns=5))
    for ending in (abandon, lambda game: moves.act(game, Action(Kind.RESUME)), None):
        rush = play_on(start(ann, "rush"), choose, turns=6)
        moves.act(rush, ROLL)
        clock.shift(10)
        if ending:
            moves.act(rush, Action(Kind.PAUSE))
            clock.shift(500)
            ending(rush)
        clock.shift(60)


def all_that_is_shown(client):
    """The export, the overview and the day streak, with each game called by its original's id."""
    export = export_of(client)
    del export["account"], export["challenges_made"]  # which an import does not bring
    text = json.dumps([export, client.get("/stats/overview.json").json()])
    for game in export["games"]:
        text = text.replace(game["id"], game["original"])
        text = text.replace(f'"challenge": "{game["challenge"]}"', '"challenge": "deleted"')
    streak = client.get("/daily/", follow=True).context["month"]["streak"]
    return json.loads(text.replace('"imported": true', '"imported": false')), streak


def test_a_record_is_the_same_on_an_empty_site(ann, bob, as_ann, client_of, clock):
    play_a_bit_of_everything(ann, bob, clock)
    (export, overview), streak = before = all_that_is_shown(as_ann)
    assert streak == 8
    assert len(overview["months"]) == 2
    assert "streak_7" in {trophy["key"] for trophy in overview["trophies"]}
    for user in (ann, bob):
        delete_account(user)
    assert not Game.objects.exists()

    client = client_of(UserFactory(username="Ann"))
    assert outcomes(client, export) == {"added": 19}
    assert all_that_is_shown(client) == before
    assert run_audit() == (19, [])
    for game in Game.objects.all():
        assert client.get(game.get_absolute_url()).status_code == 200
    assert client.get("/history/").text.count(">Imported<") == 19


@pytest.mark.parametrize("shown", RELEASES, ids=lambda path: path.parent.name)
def test_each_releases_exports_arrive(shown, db, client_of, clock):
    clock.shift(timedelta(days=30))
    exports = {key: each for key, each in json.loads(shown.read_text()).items() if "export" in key}
    for key, export in exports.items():
        user = UserFactory(username=key.removesuffix(": export"))
        ended = [game for game in export["games"] if game["seed"]]
        assert outcomes(client_of(user), export).get("added", 0) == len(ended)
        arrived = Game.objects.filter(player__user=user).order_by("pk")
        assert [state_of(game).totals for game in arrived] == [game["totals"] for game in ended]
    games, faults = run_audit()
    assert games > 10
    assert faults == []


def test_an_older_export_gets_the_default_seat(ann, as_ann, bob, as_bob):
    finished(ann, "two_player", names=["Ann", "BOB"])
    export = export_of(as_ann)
    del export["games"][0]["own_seat"], export["games"][0]["original"]
    send(as_bob, export)
    assert bob.player.games.get().own_seat == 1


def test_a_game_that_comes_back_home_is_there_already(one_game, ann, as_ann, as_bob):
    original = list(Game.objects.values())
    assert outcomes(as_bob, one_game | {"games": one_game["games"] * 2}) == {"added": 1, "held": 1}
    assert outcomes(as_bob, one_game) == {"held": 1}
    assert outcomes(as_ann, export_of(as_bob)) == {"held": 1}
    assert list(ann.player.games.values()) == original


def test_the_page_says_how_many_were_left_out_and_why(ann, as_ann, as_bob):
    for _ in range(4):
        finished(ann)
    start(ann, roll=True)
    play_on(
        challenges.enter(identity(ann), challenges.on_fresh_dice(identity(ann), MODES["classic"]))
    )
    export = export_of(as_ann)
    export["games"][0]["ended_at"] = (NOON + timedelta(seconds=1)).isoformat()
    export["games"][1]["turns"][3]["rolls"][0]["dice"] = [6] * 5
    export["games"][2]["turns"][3]["points"] += 1
    page = send(as_bob, export).context
    assert (page["added"], page["held"], page["left_out"]) == (1, 0, 5)
    assert page["reasons"] == [
        "1 game was still being played. Finish it there, then export again.",
        "1 game was in a challenge that hadn’t closed. Export again once it has.",
        "1 game has a date in the future, or too long ago.",
        "2 games are damaged, or don’t match their dice and the rules.",
    ]


def test_no_value_in_any_field_stops_an_import_or_spoils_the_site(ann, as_ann, as_bob):
    for mode in ("daily", "rush", seated(CLASSIC, 2)):
        abandon(play_on(start(ann, mode), turns=1))
    odd = [None, True, -1, 1.0, 10**30, float("nan"), "", "\0", "\ud800", "x" * 99, [], [[]], {}]
    odd += ["0001-01-01", "9999-12-31", ["\ud800", "=1"], ["\0", ""]]
    records = list(odd)
    for record in export_of(as_ann)["games"]:
        [turn] = record["turns"]
        [roll] = turn["rolls"]
        for value in odd:
            turns = [turn | {key: value} for key in turn]
            turns += [turn | {"rolls": [roll | {key: value}]} for key in roll]
            changes = [*({key: value} for key in record), *({"turns": [each]} for each in turns)]
            records += [record | {"original": str(uuid4())} | change for change in changes]
    with patch("games.copies.give", wraps=lambda who, copy: None) as give:
        found = outcomes(as_bob, {"format": 1, "games": records})
    assert sum(found.values()) == len(records)
    kinds = {
        repr((game.mode, game.seed, game.names, game.own_seat, game.date, game.logged_end)): call
        for call in give.call_args_list
        for game in [call.args[1].game]
    }
    for call in kinds.values():
        services.copies.give(*call.args)
    assert run_audit().faults == []
    assert {as_bob.get(page).status_code for page in ("/history/", "/stats/")} == {200}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_saved_again_by_an_editor_arrives(ann, as_ann, bob, as_bob, encoding):
    finished(ann, "two_player", names=["Zoë", "민준"])
    text = json.dumps(export_of(as_ann), indent="\t", ensure_ascii=False, sort_keys=True)
    send(as_bob, text.replace("\n", "\r\n").encode(encoding))
    assert bob.player.games.get().names == ["Zoë", "민준"]


@pytest.mark.parametrize(
    ("data", "status", "words"),
    [
        (b"\xef\xbb\xbfgame,mode\r\n", 422, "Use the yacht-history file"),
        (b"\x89PNG\xff\xfe", 422, "Use the yacht-history file"),
        (b"", 422, "Use the yacht-history file"),
        (b"[" * 100_000, 422, "Use the yacht-history file"),
        (b'{"format": 1, "turns": []}', 422, "Use the yacht-history file"),
        (b'{"format": 1, "games": [\n{"id', 422, "cut off or damaged at line 2"),
        (b'{"format": 2}', 422, "newer version"),
        (b'{"format": 1, "games": [' + b'{"turns": []},' * 20_001, 413, "20,000 games"),
        (b'{"format": 1, "games": [' + b"0," * 20_000 + b"0]}", 413, "20,000 games"),
    ],
    ids=range(9),
)
def test_any_other_file_gets_a_sentence(as_bob, data, status, words):
    reply = send(as_bob, data)
    assert reply.status_code == status
    assert words in reply.text
    assert not Import.objects.exists()


def test_a_file_over_50_mb_is_refused_unread(as_bob):
    reply = as_bob.post(PAGE, CONTENT_LENGTH=str(imports.MOST_BYTES + 100_000))
    assert reply.status_code == 413
    assert "up to 50 MB" in reply.text


def test_an_account_may_send_only_so_many_files_in_an_hour(as_bob, as_ann, clock, monkeypatch):
    monkeypatch.setattr(limits, "IMPORTS_PER_HOUR", 2)
    empty = {"format": 1, "games": []}
    statuses = [send(client, empty).status_code for client in (as_bob, as_bob, as_bob, as_ann)]
    assert statuses == [200, 200, 429, 200]
    clock.shift(3600)
    assert send(as_bob, empty).status_code == 200


def test_a_guest_is_asked_to_sign_in(one_game, as_guest):
    assert send(as_guest, one_game).resolver_match.view_name == "account_login"
    assert Game.objects.count() == 1


@pytest.fixture
def under_way(one_game, as_bob, monkeypatch):
    monkeypatch.setattr(imports, "_BATCH_BYTES", 1)
    monkeypatch.setattr(services, "_STEPS_AT_ONCE", 1)
    export = many(one_game, 5)
    page = send(as_bob, export)
    assert "Importing: 1 of 5" in page.text
    assert "Refresh" in page
    return export


def test_a_long_import_survives_a_failed_step_and_being_sent_again(under_way, one_game, as_bob):
    with patch("games.copies.store_review", side_effect=MemoryError), pytest.raises(MemoryError):
        chores.clean_up_if_due()
    refused = send(as_bob, one_game)
    assert (refused.status_code, refused["Refresh"]) == (409, f"6; url={PAGE}")
    assert "Importing: 2 of 5" in send(as_bob, under_way).text
    chores.clean_up_if_due()
    page = as_bob.get(PAGE)
    assert (page.context["added"], "Refresh" in page) == (5, False)
    assert run_audit() == (6, [])


def test_of_two_processes_on_one_batch_one_stops(under_way):
    batch = ImportBatch.objects.order_by("number").first()
    assert [services._add(batch), services._add(batch)] == [True, False]
    assert Import.objects.get().outcomes == {"added": 2}


def test_deleting_the_account_ends_its_import(under_way, bob):
    delete_account(bob)
    assert not services.has_imports()


def test_an_imported_game_starts_no_challenge(one_game, bob, as_bob):
    send(as_bob, one_game)
    with pytest.raises(challenges.Unsuitable, match="played on this site"):
        challenges.from_game(identity(bob), bob.player.games.get())


def test_an_imported_daily_ranks_nowhere_even_after_a_repair(todays_daily, bob, as_bob):
    send(as_bob, todays_daily)
    assert run_audit(repair=True) == (1, [])
    assert not any(rows.objects.exists() for rows in (DailyBoard, Standing, PeriodTotal, Evidence))
    day = time.today()
    assert attempts.summaries([day])[day].attempts == 0
    assert not attempts.sorted_attempts(day, "score", descending=True)
    assert not evidence.first_attempts(bob.player)
    assert "You imported this one" in as_bob.get("/daily/", follow=True).text


def test_an_imported_daily_never_displaces_one_played_here(todays_daily, bob, as_bob):
    here = finished(bob, "daily")
    send(as_bob, todays_daily)
    assert Game.objects.get(counting.first_attempts()) == here
    standing = Standing.objects.get()
    assert (standing.first_score, standing.best_score, standing.tries) == (
        here.score,
        here.score,
        1,
    )
    assert run_audit() == (2, [])


def test_nor_one_that_a_guest_played_here(todays_daily, bob, as_bob, guest, clock):
    send(as_bob, todays_daily)
    clock.shift(60)
    here = finished(guest, "daily")
    merge_into_account(bob, guest.guest_key)
    assert Game.objects.get(counting.first_attempts()) == here
    assert Standing.objects.get().first_score == here.score
    assert run_audit() == (2, [])


def test_after_an_imported_first_attempt_the_dice_are_known(todays_daily, bob, as_bob):
    send(as_bob, todays_daily)
    here = finished(bob, "daily")
    assert Game.objects.get(counting.first_attempts()).imported
    standing = Standing.objects.get()
    assert (standing.first_score, standing.best_score, standing.tries) == (None, here.score, 1)
    assert run_audit() == (2, [])


@pytest.mark.parametrize(("answer", "added"), [("add", 1), ("drop", 0)])
def test_the_page_asks_before_adding_another_players_file(one_game, bob, as_bob, answer, added):
    stale = send(as_bob, many(one_game, 2), ask=1).context["latest"].digest
    page = send(as_bob, one_game, ask=1)
    assert "These are <bdi>Ann</bdi>’s games" in page.text
    as_bob.post(PAGE, {"add": stale})
    chores.clean_up_if_due()
    assert not Game.objects.of(identity(bob)).exists()
    for _ in range(2):
        as_bob.post(PAGE, {answer: page.context["latest"].digest})
    assert (Game.objects.of(identity(bob)).count(), ImportBatch.objects.count()) == (added, 0)


@pytest.mark.parametrize(
    ("seats", "asks_about"),
    [
        (["bob"], ""),
        (["Guest"], ""),
        (["Cy", "Bob"], ""),
        (["Bob", "Player 2"], ""),
        (["Bob", "Cy"], "Cy"),
        (["C\0y\ud800"], "Cy"),
    ],
)
def test_a_file_is_known_by_the_name_on_its_own_seats(as_bob, seats, asks_about):
    export = {"format": 1, "games": [{"turns": [], "seats": seats, "own_seat": 1}]}
    assert send(as_bob, export, ask=1).context["latest"].asks_about == asks_about


def test_an_export_is_named_after_its_player_and_import_stands_beside_it(as_ann, as_guest):
    for client, name in ((as_ann, "yacht-history-ann.json"), (as_guest, "yacht-history.json")):
        assert name in client.head("/history/export.json")["Content-Disposition"]
    assert PAGE in as_ann.get("/accounts/").text
