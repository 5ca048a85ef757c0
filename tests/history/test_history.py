import ast
import html
import re
import subprocess
import sys
from datetime import timedelta
from random import Random

import pytest

from games.challenges import services as challenges
from games.maintenance import demo
from games.models import Player
from games.rules import MODES, fingerprint
from tests.factories import YACHT_SEED, abandon, finished, identity, play_on, start
from tests.pages import count_queries, csv_rows, exported, streamed, text, url
from tests.strategies import at_random, best


def listed(response):
    return [game for game, *_ in response.context["rows"]]


def test_history_filters_and_sorts(clock, ann, as_ann):
    games = []
    for make in (
        lambda: finished(ann, choose=best),
        lambda: abandon(start(ann)),
        lambda: play_on(start(ann, "rush"), turns=2),
        lambda: play_on(start(ann, "traditional"), turns=1),
    ):
        games.append(make())
        clock.shift(timedelta(days=1))
    high, dropped, ran_out, waiting = games
    for query, expected in {
        "": games[::-1],
        "since=+&until=+&page=+&mode=+": games[::-1],
        "sort=oldest": games,
        "sort=highest": [high, ran_out, waiting, dropped],
        "mode=+Classic+&sort=lowest": [high, dropped],
        "status=finished": [ran_out, high],
        "status=playing": [waiting],
        "status=Open": [waiting],
        "status=abandoned": [dropped],
        "since=2026-12-26&until=2026-12-27": [ran_out, dropped],
        "month=2026-12&until=2026-12-25": [high],
        "month=0001-01": [],
        "month=9999-12": [],
        "since=0001-01-01&until=9999-12-31": games[::-1],
    }.items():
        assert listed(as_ann.get(f"/history/?{query}")) == expected, query
    assert "Resume" in text(as_ann.get("/history/?status=playing"))


def test_history_sorts_by_cost_and_luck_with_unreviewed_games_last(ann, as_ann):
    waiting = start(ann, "rush")
    clean, costly = finished(ann, choose=best), finished(ann, seed="other")
    by_luck = sorted([clean, costly], key=lambda game: game.review.luck)
    for sort, expected in {
        "costliest": [costly, clean],
        "Best played first": [clean, costly],
        "luckiest": by_luck[::-1],
        "unluckiest": by_luck,
    }.items():
        assert listed(as_ann.get("/history/", {"sort": sort})) == [*expected, waiting], sort


def test_paging_keeps_the_filter(clock, ann, as_ann):
    for _ in range(26):
        abandon(start(ann))
    assert "?mode=classic&amp;page=2" in as_ann.get("/history/?mode=classic").text
    assert len(listed(as_ann.get("/history/?mode=classic&page=2"))) == 1


@pytest.mark.parametrize(
    ("query", "field"),
    [
        ("/history/?mode=poker", "Mode"),
        ("/history/?status=won", "Status"),
        ("/history/?since=yesterday", "From"),
        ("/history/?since=2026-02-02&until=2026-02-01", "To"),
        ("/history/?sort=up", "Sort"),
        ("/history/?month=May", "Month"),
        ("/history/?only=wins", "Show"),
        ("/history/?page=0", "Page"),
        ("/stats/?mode=poker", "Mode"),
        ("/daily/?page=last", "Page"),
    ],
)
def test_a_bad_filter_names_its_field(as_ann, query, field):
    response = as_ann.get(query)
    assert response.status_code == 400
    assert f"{field}: " in text(response)


def test_the_sceptics_lines_give_the_dice_that_were_played(ann, as_ann):
    game = finished(ann, "two_player", at_random(Random(3)), seed="ab" * 32)
    page = as_ann.get(url(game)).text
    code = html.unescape(re.search(r'<code id="proof">(.*?)</code>', page, re.DOTALL)[1])
    printed, *turns = subprocess.check_output([sys.executable, "-c", code], text=True).splitlines()
    assert printed == fingerprint(game.seed)
    record = as_ann.get(url(game, "record.json")).json()
    for line, turn in zip(turns, record["turns"], strict=True):
        streams = list(map(iter, ast.literal_eval(line)))
        for roll in turn["rolls"]:
            for die in set(range(5)) - set(roll["held"]):
                assert roll["dice"][die] == next(streams[die])


def test_the_csv_has_a_row_per_turn_and_no_formula(clock, ann, as_ann):
    game = finished(ann, "two_player", best, names=['=1+1,"x"', "@Zoë"])
    start(ann, roll=True)
    assert streamed(as_ann.get("/history/export.csv")).startswith("\ufeffgame,")
    rows = csv_rows(as_ann.get("/history/export.csv"))
    assert len(rows) == 25
    assert [row["player"] for row in rows[:2]] == ['\'=1+1,"x"', "'@Zoë"]
    assert (rows[0]["roll_1"], rows[0]["started_at_utc"]) == ("3 1 6 6 2", "2026-12-25 12:00:00")
    assert sum(int(row["points"]) for row in rows[:24:2]) == game.score
    assert rows[22]["running_total"] == str(game.score)
    assert (rows[-1]["status"], rows[-1]["category"]) == ("playing", "")


def test_the_json_export_holds_every_record_and_figure(ann, as_ann, monkeypatch):
    monkeypatch.setattr("games.core.log.BATCH", 2)
    games = [finished(ann, mode) for mode in ("classic", "traditional", "daily")]
    export = exported(as_ann)
    assert export["games"] == [as_ann.get(url(game, "record.json")).json() for game in games]
    assert list(export["stats"])[:6] == [*MODES, "daily_replays"]
    assert export["stats"]["classic"]["best"] == games[0].score
    assert (export["format"], export["stats"]["rush"]["average"]) == (1, None)


def test_every_page_agrees_on_the_best(ann, as_ann):
    top = max((finished(ann, seed=seed) for seed in "abc"), key=lambda game: game.score)
    assert f"Best {top.score}" in text(as_ann.get("/?mode=classic"))
    assert f'href="{url(top)}">{top.score}</a>' in as_ann.get("/stats/").text
    assert f'href="{url(top)}">{top.score}</a>' in as_ann.get("/stats/?mode=classic").text
    assert listed(as_ann.get("/history/?sort=highest"))[0] == top


@pytest.mark.parametrize("page", ["/history/", *(f"/stats/?mode={mode}" for mode in MODES)])
@pytest.mark.slow
def test_queries_do_not_grow_with_games(ann, as_ann, page):
    player, random, counts = Player.objects.create(user=ann), Random(0), []
    mode = MODES[page.partition("=")[2] or "classic"]  # each mode played takes a query for its best
    for games in (2, 10):
        list(demo.play_games(player, games, 5, random, mode))
        counts.append(count_queries(lambda: as_ann.get(page)))
    assert counts[1] <= counts[0]  # a group with no best yet takes one more


def test_a_spreadsheet_can_count_the_games_that_stats_do(clock, ann, as_ann):
    original = finished(ann)
    challenges.from_game(identity(ann), original)
    kept, deleted = (challenges.on_fresh_dice(identity(ann), MODES["classic"]) for _ in range(2))
    for challenge in (kept, deleted):
        play_on(challenges.enter(identity(ann), challenge))
    challenges.delete(deleted)
    finished(ann, "daily"), finished(ann, "daily")
    rows = [row for row in csv_rows(as_ann.get("/history/export.csv")) if row["round"] == "1"]
    assert list(rows[0])[-3:] == ["challenge", "replay", "damaged"]
    marks = [("", "no"), (str(kept.uuid), "no"), ("deleted", "no"), ("", "no"), ("", "yes")]
    assert [(row["challenge"], row["replay"]) for row in rows] == marks
    export = exported(as_ann)
    assert [each["challenge"] or "" for each in export["games"]] == [mark for mark, _ in marks]
    assert [export["stats"][mode]["played"] for mode in ("classic", "daily")] == [1, 1]


def test_lowest_first_begins_with_the_lowest_finished_game(ann, as_ann):
    high, low, unfinished = finished(ann, "classic", best), finished(ann), start(ann)
    rows = as_ann.get("/history/?sort=lowest").context["rows"]
    assert [row.game for row in rows] == [low, high, unfinished]


def test_a_reversed_range_of_dates_shows_no_figures(ann, as_ann):
    game = finished(ann)
    page = text(as_ann.get("/stats/?mode=classic&since=2026-12-25&until=2026-01-01"))
    assert "before the start date" in page
    assert [each for each in ("Played", f"Best {game.score}", "Nothing here") if each in page] == []


def test_history_groups_small_scorecards_by_day_and_marks_them(clock, ann, as_ann):
    lucky = finished(ann, choose=best, seed=YACHT_SEED)
    clock.shift(timedelta(days=1))
    plain, waiting = finished(ann), play_on(start(ann), turns=2)
    page = as_ann.get("/history/")
    (_, [open_card, second]), (day, [first]) = page.context["days"]
    assert [each.game for each in (open_card, second, first)] == [waiting, plain, lucky]
    assert (str(day), first.is_best, second.is_best) == ("2026-12-25", True, False)
    assert ("Yacht", 50, "yacht") in first.boxes
    assert [box.kind for box in open_card.boxes].count("open") == 11
    assert (first.trophies[0].key, second.trophies) == ("first_game", [])
    assert second.verdict == "Still learning, average dice"
    assert 'id="filter">' in page.text  # folded


def test_a_past_game_leads_to_its_neighbours_within_the_filter(clock, ann, as_ann):
    games = []
    for mode in ("classic", "traditional", "classic", "classic"):
        games.append(finished(ann, mode))
        clock.shift(3600)
    start(ann)
    query = "?mode=classic&sort=oldest"
    [[_, [_, middle, *_]]] = as_ann.get(f"/history/{query}").context["days"]
    around = as_ann.get(middle.address).context["neighbours"]
    assert around == [url(games[0], query), url(games[3], query)]
    assert as_ann.get(url(games[3])).context["neighbours"] == [url(games[2]), ""]  # back in time
    assert as_ann.get(url(games[1], query)).context["neighbours"] == ["", ""]


def test_a_yacht_a_best_and_a_trophy_each_have_a_filter(clock, ann, as_ann):
    first = finished(ann, "traditional")
    clock.shift(60)
    lucky = finished(ann, choose=best, seed=YACHT_SEED)
    clock.shift(60)
    finished(ann)
    rush = play_on(start(ann, "rush"), turns=1)
    abandon(start(ann))
    assert listed(as_ann.get("/history/?only=yacht")) == [lucky]
    assert listed(as_ann.get("/history/?only=trophy")) == [lucky, first]
    clock.shift(120)
    assert listed(as_ann.get("/history/?only=best")) == [rush, lucky, first]


def test_each_filter_in_force_is_named_and_can_be_taken_off(clock, ann, as_ann):
    finished(ann)
    page = as_ann.get("/history/?month=2026-12&mode=classic&since=2026-12-01")
    assert page.context["in_force"] == [
        ("Since 1 Dec 2026", "/history/?month=2026-12&mode=classic"),
        ("December 2026", "/history/?mode=classic&since=2026-12-01"),
        ("Classic", "/history/?month=2026-12&since=2026-12-01"),
    ]
    assert '<option value="2026-12" selected>' in page.text
    figures = text(as_ann.get("/stats/?mode=classic&since=2026-12-01&until=2026-12-31"))
    assert figures.index("1 Dec 2026 to 31 Dec 2026") < figures.index("Average")


def test_a_review_and_a_second_try_keep_the_filter(clock, ann, as_ann):
    game, query = finished(ann), "?q=Zo%C3%AB&mode=classic"
    for here, there in [("", "review/"), ("review/", ""), ("review/try/0/0/", "review/")]:
        page = html.unescape(as_ann.get(url(game, here) + query).text)
        assert f'href="{url(game, there)}{query}' in page, here
