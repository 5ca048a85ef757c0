"""Skill, levels, months and trophies, against a separate count from the log."""

from collections import Counter, defaultdict
from datetime import UTC, date, datetime, timedelta
from io import StringIO
from random import Random
from statistics import fmean
from zoneinfo import ZoneInfo

import pytest
from django.core.management import call_command
from django.utils import timezone

from games import moves
from games.accounts.merge import merge_into_account
from games.lib import time
from games.maintenance import chores
from games.maintenance.audit import run_audit
from games.models import Game, Mistake, Move, Review
from games.moderation import removals
from games.rules import CLASSIC, MODES, Action, Kind, seated
from games.solver.averages import luck_share
from games.solver.par import day_targets
from games.solver.skill import level_of
from games.solver.trophies import TROPHIES, Feat
from games.stats.badges import badge
from games.stats.days import add_days
from games.stats.skill import Costs, progress
from games.web.preferences import ZONE_COOKIE
from tests.factories import (
    YACHT_SEED,
    abandon,
    everything_stored,
    finished,
    play_on,
    start,
)
from tests.pages import HTMX, text, url
from tests.play.test_result import last_move, sheet
from tests.strategies import at_random, best

pytestmark = pytest.mark.usefixtures("clock", "db")
DAY = timedelta(days=1)


def overview(client):
    return client.get("/stats/overview.json").json()


def shelf(client):
    return {each["key"]: each["game"] for each in overview(client)["trophies"]}


def play_a_history(random, clock, user, guest, reviewer):
    clock.move_to(datetime(2026, 10, 30, 22, tzinfo=UTC))
    for number in range(30):
        clock.shift(timedelta(hours=random.choice([1, 1, 5]), days=28 * (number == 20)))
        owner = guest if number < 14 and random.random() < 0.5 else user
        if number == 14:
            merge_into_account(user, guest.guest_key)
        mode = random.choice([*MODES.values(), MODES["daily"], seated(CLASSIC, 3)])
        game = start(owner, mode, seed=random.choice([YACHT_SEED, str(random.random())]), roll=True)
        if mode.allows_hints and random.random() < 0.3:
            moves.act(game, Action(Kind.HINT))
        choose = at_random(random) if mode.timed or random.random() < 0.3 else best
        gives_up = random.random() < 0.1
        play_on(
            game, choose, turns=random.choice([3, 24]) if mode.timed else 3 if gives_up else None
        )
        if gives_up:
            abandon(game)
        elif mode.dated and random.random() < 0.3:
            removals.remove_result(game, reviewer, "A test")
    clock.shift(DAY)


def trophies_met(record, seat):
    """The trophies whose rule this game meets, from its record and its review."""
    own = [turn for turn in record["turns"] if turn["seat"] == 0 and turn["category"]]
    scored_in = {turn["category"] for turn in own if turn["points"]}
    total, *rivals = record["totals"]
    card = record["card"] if seat else "rush"
    share = luck_share(MODES[card].card, total, seat["cost"]) if seat else 0.5
    sharp = bool(seat) and round(100 - seat["cost"]) >= 90
    met = {
        "first_game": True,
        "full_house": "full_house" in scored_in,
        "both_straights": sum("straight" in each for each in scored_in) == 2,
        "daily": record["date"] == record["started_at"][:10],
        "table_win": rivals and total > max(rivals),
        "yacht": "yacht" in scored_in,
        "first_roll_yacht": any(t["points"] == 50 and len(t["rolls"]) == 1 for t in own),
        "lucky": share >= 0.9,
        "no_zeros": seat and len(scored_in) == len(own),
        "traditional_200": card == "traditional" and total >= 200,
        "classic_300": card == "classic" and total >= 300,
        "rush_300": card == "rush" and total >= 300,
        "sharp": sharp,
        "storm": sharp and share < 0.1,
        "beat_best_play": record["date"]
        and total > day_targets(date.fromisoformat(record["date"])).par,
        "flawless": seat and not any(each["cost"] for each in seat["decisions"]),
    }
    return [key for key, is_met in met.items() if is_met]


@pytest.mark.parametrize(("seed", "zone"), [(0, "America/Los_Angeles"), (1, "Asia/Kathmandu")])
@pytest.mark.slow
@pytest.mark.usefixtures("frequent_subtotals")
def test_the_overview_equals_a_separate_count(clock, ann, as_ann, guest, reviewer, seed, zone):
    play_a_history(Random(seed), clock, ann, guest, reviewer)
    as_ann.cookies[ZONE_COOKIE] = zone
    trophies, months = {}, defaultdict(list)
    records = [as_ann.get(url(game, "record.json")).json() for game in Game.objects.order_by("pk")]
    ended = [each for each in records if each["status"] == "finished"]
    for record in sorted(ended, key=lambda each: each["ended_at"]):
        if record["coached"] or record["replay"]:
            continue
        seat = None
        if record["mode"] != "rush":
            seat = as_ann.get(f"/games/{record['id']}/review.json").json()["seats"][0]
            began = datetime.fromisoformat(record["started_at"]).astimezone(ZoneInfo(zone))
            months[f"{began:%Y-%m}"].append(seat["cost"])
        for key in trophies_met(record, seat):
            trophies.setdefault(
                key, {"key": key, "game": record["id"], "earned_at": record["ended_at"]}
            )
    found, costs = overview(as_ann), [cost for month in months.values() for cost in month]
    assert {each["key"]: each for each in found["trophies"]} == trophies
    assert len(trophies) > 8
    assert (found["games"], found["skill"]) == (len(costs), pytest.approx(100 - fmean(costs)))
    assert found["months"] == [
        {"month": month, "games": len(each), "skill": pytest.approx(max(0, 100 - fmean(each)))}
        for month, each in sorted(months.items())
    ]
    page = as_ann.get("/stats/").context
    yachts = Move.objects.filter(seat=0, category="yacht", points=50).count()
    assert (page["played"], page["yachts"]) == (len(ended), yachts)
    assert page["progress"] == as_ann.get("/improve/").context["progress"]
    assert run_audit().faults == []


@pytest.mark.parametrize("zone", ["Europe/Berlin", "America/Havana", "Australia/Lord_Howe", "UTC"])
def test_days_follow_the_visitors_zone_through_a_change_of_clocks(ann, zone):
    template, moments = start(ann), []
    for month, day in ((3, 7), (3, 28), (4, 4), (10, 3), (10, 24), (10, 31)):
        first = datetime(2026, month, day, 0, 29, 59, 999_000, tzinfo=UTC)
        moments += [first + timedelta(minutes=30 * step) for step in range(96)]
    stored = Game.objects.filter(pk=template.pk).values(
        "player_id", "mode", "last_move_at", "streaks", "points", "faces"
    )[0]
    template.delete()
    Game.objects.bulk_create(Game(**stored, started_at=moment, yachts=1) for moment in moments)
    with timezone.override(zone):
        found = add_days({}, Game.objects.all(), time.now())
    days = Counter(str(moment.astimezone(ZoneInfo(zone)).date()) for moment in moments)
    assert {key: day.yachts for key, day in found.items()} == days


@pytest.mark.parametrize(
    ("cost", "key"),
    [
        (140, "deckhand"),
        (40.6, "deckhand"),
        (40.4, "sailor"),
        (30, "navigator"),
        (20, "first_mate"),
        (4.6, "captain"),
        (4.4, "admiral"),
    ],
)
def test_a_level_goes_by_the_rounded_skill_from_ten_games_on(cost, key):
    assert level_of([cost] * 10).key == key
    assert level_of([cost] * 9) is None


def test_a_steady_player_is_seldom_told_that_they_have_improved():
    random = Random(0)

    def told(now, earlier, first):
        runs = [
            [random.gammavariate(4, mean / 4) for _ in range(50)] for mean in (now, earlier, first)
        ]
        return "Up from" in progress(Costs(*runs)).trend

    assert sum(told(30, 30, 30) for _ in range(400)) < 0.07 * 400
    assert sum(told(20, 22, 35) for _ in range(100)) > 90


def test_every_trophy_has_a_badge_of_its_own_and_the_stored_bits_stay():
    assert (
        len({badge(each) for each in TROPHIES})
        == len({each.key for each in TROPHIES})
        == len(TROPHIES)
    )
    assert " ".join(feat.name for feat in sorted(Feat)) == (
        "FINISHED FULL_HOUSE YACHT BOTH_STRAIGHTS DAILY SHARED_DEVICE_WIN NO_ZEROS TRADITIONAL_200 "
        "CLASSIC_300 RUSH_300 FIRST_ROLL_YACHT LUCKY SHARP STORM BEAT_BEST_PLAY FLAWLESS"
    )


def test_a_trophy_is_announced_once_and_stays_with_the_game_that_ended_first(ann, as_ann, clock):
    begun_first = start(ann, "traditional")
    clock.shift(60)
    game = start(ann)
    assert "Trophy: First game" in sheet(last_move(as_ann, game, headers=HTMX))
    assert "Trophy" not in sheet(as_ann.get(url(game)))
    assert "First game Finish a game." in text(as_ann.get(url(game)))
    clock.shift(60)
    assert "First game" not in text(last_move(as_ann, begun_first, headers=HTMX))
    assert shelf(as_ann)["first_game"] == str(game.uuid)
    assert f'href="{url(game)}"' in as_ann.get("/stats/").text.split('id="trophies"')[1]


def test_a_rush_earns_its_trophies_when_its_time_runs_out(ann, as_ann, clock):
    game = start(ann, "rush", seed=YACHT_SEED, roll=True)
    moves.act(game, Action(Kind.BANK))
    assert shelf(as_ann) == {}
    clock.shift(60)
    assert list(shelf(as_ann)) == ["first_game", "yacht", "first_roll_yacht"]
    assert overview(as_ann) | {"trophies": []} == {
        "trophies_pending": False,
        **{"skill": None, "level": None, "games": 0, "months": [], "trophies": []},
    }
    assert "Finish a game without hints" in text(as_ann.get("/stats/"))


def test_days_in_a_row_need_every_day_and_may_be_joined_after_midnight(ann, as_ann, clock):
    clock.move_to(datetime(2026, 11, 1, 23, 50, tzinfo=UTC))
    for day in range(12):
        if day == 10:
            late = start(ann, "daily")
        elif day != 4:
            clock.shift(timedelta(minutes=-23 * 60 - 30) if day == 11 else timedelta())
            finished(ann, "daily")
        clock.shift(DAY if day < 11 else 60)
    assert "streak_7" not in shelf(as_ann)
    play_on(late)
    assert shelf(as_ann)["streak_7"] == str(late.uuid)


def test_a_counted_trophy_goes_to_the_game_that_makes_up_the_number(ann, as_ann):
    games = []
    for _ in range(26):
        assert ("yachts_25" in shelf(as_ann)) == (len(games) == 25)
        games.append(start(ann, "rush", seed=YACHT_SEED, roll=True))
        moves.act(games[-1], Action(Kind.BANK))
        Game.objects.filter(pk=games[-1].pk).update(deadline=time.now())
    assert shelf(as_ann)["yachts_25"] == str(games[24].uuid)


def test_a_level_is_announced_only_the_first_time_that_it_is_reached(ann, as_ann):
    def announced(choose):
        reply = last_move(as_ann, start(ann), choose, headers=HTMX)
        return getattr(reply.context["result"]["honours"].level, "key", None)

    for _ in range(8):
        finished(ann, choose=best)
    assert [announced(best), announced(best), announced(best)] == [None, "admiral", None]
    Review.objects.filter(game=Game.objects.latest("pk")).update(cost=55)
    assert overview(as_ann)["level"] == "captain"
    assert [announced(best), announced(best)] == [None, None]
    assert overview(as_ann)["level"] == "admiral"


def test_older_games_earn_their_trophies_by_a_chore_or_a_visit(ann, as_ann, monkeypatch):
    finished(ann, choose=best), finished(ann, "daily"), play_on(start(ann, "rush"), turns=2)
    whole, earned = everything_stored()["Game"], shelf(as_ann)
    Game.objects.update(feats=None)
    assert run_audit().faults == []
    call_command("chores", stdout=(printed := StringIO()))
    assert printed.getvalue() == "Older games checked for trophies: 3.\n"
    assert (everything_stored()["Game"], chores.waiting()) == (whole, [])

    Game.objects.update(feats=None)
    monkeypatch.setattr("games.stats.services._BATCH", 2)
    assert "Trophy" not in sheet(last_move(as_ann, start(ann), headers=HTMX))
    assert "still checking your older games" in text(as_ann.get("/stats/"))
    assert shelf(as_ann) == earned


def test_no_trophy_shows_while_an_earlier_game_may_have_won_it(ann, as_ann, monkeypatch):
    first, later = finished(ann), finished(ann)
    Game.objects.filter(pk=first.pk).update(feats=None)
    monkeypatch.setattr("games.stats.services._BATCH", 0)
    assert (shelf(as_ann), overview(as_ann)["trophies_pending"]) == ({}, True)
    page = as_ann.get("/stats/").text
    assert 'class="shelf"' not in page
    assert "still checking your older games" in page
    paths = ("/history/", later.get_absolute_url())
    assert [path for path in paths if TROPHIES[0].name in as_ann.get(path).text] == []
    monkeypatch.undo()
    assert (shelf(as_ann)["first_game"], overview(as_ann)["trophies_pending"]) == (
        str(first.uuid),
        False,
    )
    assert TROPHIES[0].name in as_ann.get("/history/").text


def test_chores_check_trophies_before_they_run_the_solver(ann):
    finished(ann)
    Game.objects.update(feats=None)
    Mistake.objects.update(is_slip=None)
    assert [chore.label for chore in chores.waiting()] == [
        "Older games checked for trophies",
        "Older reviews filled in",
    ]


def test_the_audit_repairs_wrong_feats(ann):
    finished(ann, choose=best)
    whole = everything_stored()
    Game.objects.update(feats=Feat.YACHT.value)
    assert ["feats is stored as 4" in each.sentence for each in run_audit(repair=True).faults] == [
        True
    ]
    assert everything_stored() == whole


def test_an_overview_is_its_owners_alone_and_names_a_bad_year(ann, as_ann, client, clock):
    finished(ann)
    assert overview(client)["trophies"] == []
    clock.shift(10 * DAY)
    assert as_ann.get("/stats/").context["year"][:4] == (2027, 2026, None, 0)
    assert as_ann.get("/stats/?year=+2026").context["year"][:4] == (2026, None, 2027, 1)
    for year, sentence in (
        ("2025", "from 2026 to 2027"),
        ("2028", "from 2026 to 2027"),
        ("x", "like"),
    ):
        refused = as_ann.get("/stats/", {"year": year})
        assert (refused.status_code, sentence in text(refused)) == (400, True)


def test_a_habits_cost_is_charted_over_time(ann, as_ann, clock):
    for number in range(20):
        clock.shift(DAY)
        finished(ann, **({"choose": best} if number >= 10 else {}))
    over_time = as_ann.get("/improve/").context["leading"][0].over_time
    assert [(bar.since, bar.height) for bar in over_time.bars] == [
        (date(2026, 12, 26), 100),
        (date(2027, 1, 5), 0),
    ]
    assert over_time.trend == "You’re kicking this habit."
